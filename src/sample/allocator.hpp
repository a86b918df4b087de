#pragma once

#include "sample/plan.hpp"

namespace tilescope::sample {

/// One variable of one tile.
struct Piece {
  const Placement* placement = nullptr;
  Bytes size = 0;
  /// Positions, among the tile's pieces, of those that it may not share a memory element with.
  std::vector<std::uint32_t> apart_from;
  /// Negative until it is allocated.
  Bytes offset = -1;

  [[nodiscard]] Bytes end() const { return offset + size; }
};

/// Gives each piece an offset: code first, then always-live data from the next memory element,
/// then the rest first-fit in order of their first step. Returns positions in that order.
std::vector<std::uint32_t> allocate(const Plan& plan, std::vector<Piece>& pieces);

}  // namespace tilescope::sample
