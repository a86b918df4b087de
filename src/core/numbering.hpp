#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tilescope {

/// Numbers keys of a few words from 0, in the order in which they first come. It is for millions of
/// look-ups, which std::unordered_map would answer several times slower.
template <std::size_t Words>
class Numbering {
 public:
  using Key = std::array<std::uint32_t, Words>;

  /// A new key gets the next number.
  std::uint32_t number_of(const Key& key) {
    std::uint32_t& slot = slot_for(key);
    if (slot != free_slot) return slot;
    slot = size();
    keys_.push_back(key);
    if (keys_.size() * 2 >= slots_.size()) {
      slots_.assign(slots_.size() * 2, free_slot);
      for (std::uint32_t number = 0; number < size(); ++number) slot_for(keys_[number]) = number;
    }
    return size() - 1;
  }

  /// For a caller that can guess a key's number. Any guess may be tried.
  [[nodiscard]] bool is_number_of(const Key& key, std::uint32_t number) const {
    if (number >= keys_.size()) return false;
    // std::array's own comparison would call memcmp.
    std::uint32_t differences = 0;
#pragma GCC unroll 8
    for (std::size_t word = 0; word < Words; ++word) differences |= keys_[number][word] ^ key[word];
    return differences == 0;
  }

  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(keys_.size());
  }
  [[nodiscard]] const Key& operator[](std::uint32_t number) const {
    return keys_[number];
  }

 private:
  static constexpr std::uint32_t free_slot = ~std::uint32_t{0};

  std::uint32_t& slot_for(const Key& key) {
    std::uint64_t hash = 0;
    for (const std::uint32_t word : key) hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
    for (hash >>= 32U;; ++hash) {
      std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == free_slot || is_number_of(key, slot)) return slot;
    }
  }

  std::vector<Key> keys_;
  /// An open-addressed set of the numbers.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1024, free_slot);
};

}  // namespace tilescope
