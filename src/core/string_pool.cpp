#include "tilescope/core/string_pool.hpp"

#include <functional>
#include <utility>

namespace tilescope {

StringId StringPool::append(std::string_view text) {
  characters_ += text;
  starts_.push_back(characters_.size());
  return {static_cast<std::uint32_t>(size() - 1)};
}

StringId& StringPool::slot_for(std::string_view text) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = std::hash<std::string_view>()(text) & mask;
  while (slots_[at].value != 0 && (*this)[slots_[at]] != text) at = (at + 1) & mask;
  return slots_[at];
}

StringId StringPool::intern(std::string_view text) {
  if (text.empty()) return {};
  if (interned_ * 2 >= slots_.size()) {
    for (const StringId id : std::exchange(slots_, std::vector<StringId>(slots_.size() * 2))) {
      if (id.value != 0) slot_for((*this)[id]) = id;
    }
  }
  StringId& slot = slot_for(text);
  if (slot.value == 0) {
    slot = append(text);
    ++interned_;
  }
  return slot;
}

}  // namespace tilescope
