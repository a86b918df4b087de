#pragma once

#include <cstdint>
#include <vector>

#include <tuple>
#include "tilescope/core/ids.hpp"

namespace tilescope {

/// A position in VariableTotals::entries.
using EntryId = Id<struct EntryTag>;

/// One tile's lowered variables: for each, the entry that it is a piece of, and its size. A large
/// report has tens of millions, so they are packed into about three bytes each.
class TilePieces {
 public:
  void add(EntryId entry, Bytes size) {
    // The entries of neighbouring pieces are near each other. The lowest bit is the sign.
    const std::int64_t step = std::int64_t{entry.value} - last_.value;
    put(static_cast<std::uint64_t>(step < 0 ? (-2 * step) - 1 : 2 * step));
    put(static_cast<std::uint64_t>(size));
    last_ = entry;
  }

  /// Calls `visit(entry, size)` for each, in the order that they were added.
  template <typename Visit>
  void for_each(Visit visit) const {
    EntryId entry;
    const std::uint8_t* const end = bytes_.data() + bytes_.size();
    for (const std::uint8_t* at = bytes_.data(); at != end;) {
      const std::uint64_t step = take(at);
      const auto distance = static_cast<std::uint32_t>((step + 1) / 2);
      entry.value = step % 2 == 0 ? entry.value + distance : entry.value - distance;
      visit(entry, static_cast<Bytes>(take(at)));
    }
  }

  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  void shrink_to_fit() { bytes_.shrink_to_fit(); }

 private:
  static constexpr std::uint8_t more_follows = 0x80;

  [[gnu::always_inline]] void put(std::uint64_t value) {
    for (; value >= more_follows; value >>= 7U)
      bytes_.push_back(static_cast<std::uint8_t>(value | more_follows));
    bytes_.push_back(static_cast<std::uint8_t>(value));
  }

  static std::uint64_t take(const std::uint8_t*& at) {
    std::uint64_t value = 0;
    unsigned shift = 0;
    for (; *at >= more_follows; ++at, shift += 7)
      value |= static_cast<std::uint64_t>(*at - more_follows) << shift;
    return value | (std::uint64_t{*at++} << shift);
  }

  std::vector<std::uint8_t> bytes_;
  EntryId last_;

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(bytes_, last_); }
};

}  // namespace tilescope
