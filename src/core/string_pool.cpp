#include "core/string_pool.hpp"

#include <functional>
#include <utility>

#include "core/allocator.hpp"

namespace tilescope {

StringId StringPool::append(std::string_view text) {
  if (characters_.size() + text.size() > characters_.capacity()) {
    // `text` may be part of the old characters.
    std::string larger;
    reserve_to_fill(larger, 2 * (characters_.size() + text.size()));
    larger.append(characters_).append(text);
    characters_ = std::move(larger);
  } else {
    characters_ += text;
  }
  starts_.push_back(characters_.size());
  return {static_cast<std::uint32_t>(size() - 1)};
}

void StringPool::reserve(std::size_t strings, std::size_t characters) {
  reserve_to_fill(characters_, characters_.size() + characters);
  reserve_to_fill(starts_, starts_.size() + strings);
}

void StringPool::finish() {
  slots_ = std::vector<Slot>(16);
  interned_ = 0;
}

void StringPool::double_slots() {
  const std::size_t mask = (slots_.size() * 2) - 1;
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(mask + 1))) {
    if (slot.id.value == 0) continue;
    std::size_t at = slot.hash & mask;
    while (slots_[at].id.value != 0) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

StringId StringPool::intern(std::string_view text) {
  if (text.empty()) return {};
  if (interned_ * 4 >= slots_.size() * 3) double_slots();
  const std::size_t mask = slots_.size() - 1;
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(text));
  std::size_t at = hash & mask;
  for (; slots_[at].id.value != 0; at = (at + 1) & mask) {
    if (slots_[at].hash == hash && (*this)[slots_[at].id] == text) return slots_[at].id;
  }
  slots_[at] = {append(text), hash};
  ++interned_;
  return slots_[at].id;
}

}  // namespace tilescope
