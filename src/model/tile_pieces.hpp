#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "tilescope/core/ids.hpp"

namespace tilescope {

/// A position in VariableTotals::entries.
using EntryId = Id<struct EntryTag>;

/// One tile's lowered variables: for each, the entry that it is a piece of, and its size. A large
/// report has tens of millions, so nearly all are packed into one word: the distance from the entry
/// before, and the size. A field that is too large for its bits follows in words of its own.
class TilePieces {
 public:
  [[gnu::always_inline]] void add(EntryId entry, Bytes size) {
    const std::uint32_t distance = entry.value - last_.value + no_distance;
    const bool is_far = distance >= far_entry;
    const bool is_large = static_cast<std::uint64_t>(size) >= large_size;
    const std::uint32_t word = ((is_far ? far_entry : distance) << size_bits) |
                               (is_large ? large_size : static_cast<std::uint32_t>(size));
    words_.push_back(word);
    if (is_far) [[unlikely]]
      words_.push_back(entry.value);
    if (is_large) [[unlikely]] {
      words_.push_back(static_cast<std::uint32_t>(size));
      words_.push_back(static_cast<std::uint32_t>(static_cast<std::uint64_t>(size) >> 32U));
    }
    last_ = entry;
  }

  /// Adds the pieces of `other`, whose entries are positions in `entries`.
  void append(const TilePieces& other, std::span<const EntryId> entries) {
    words_.reserve(words_.size() + other.words_.size() + (other.words_.size() / 64));
    other.for_each([&](EntryId own, Bytes size) { add(entries[own.value], size); });
  }

  /// Calls `visit(entry, size)` for each, in the order that they were added.
  template <typename Visit>
  void for_each(Visit visit) const {
    EntryId entry;
    const std::uint32_t* const end = words_.data() + words_.size();
    for (const std::uint32_t* at = words_.data(); at != end;) {
      const std::uint32_t distance = *at >> size_bits;
      std::uint64_t size = *at++ & large_size;
      entry.value += distance - no_distance;
      if (distance == far_entry) [[unlikely]]
        entry.value = *at++;
      if (size == large_size) [[unlikely]] {
        size = at[0] | (std::uint64_t{at[1]} << 32U);
        at += 2;
      }
      visit(entry, static_cast<Bytes>(size));
    }
  }

  [[nodiscard]] bool empty() const { return words_.empty(); }
  void shrink_to_fit() { words_.shrink_to_fit(); }

 private:
  static constexpr unsigned size_bits = 13;
  static constexpr std::uint32_t large_size = (1U << size_bits) - 1;
  static constexpr std::uint32_t far_entry = (1U << (32 - size_bits)) - 1;
  /// Distances are stored with this added, since they may be negative.
  static constexpr std::uint32_t no_distance = far_entry / 2;

  std::vector<std::uint32_t> words_;
  EntryId last_;

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(words_, last_); }
};

}  // namespace tilescope
