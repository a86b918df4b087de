#pragma once

#include "tilescope/analysis/liveness/liveness.hpp"

namespace tilescope {

/// A tile at the first step where it has the most.
struct TilePeak {
  TileId tile;
  StepId step;
  Bytes bytes = 0;
  /// Largest first.
  std::vector<LiveVariable> live;
};
TilePeak tile_peak(const Report& report, TileId tile, const Progress& progress = {});

struct PeakPart {
  MemoryUse use = MemoryUse::Unknown;
  Bytes bytes = 0;
};
/// Largest first. They sum to the peak.
std::vector<PeakPart> peak_by_use(const TilePeak& peak, const VariableRoles& roles);

}  // namespace tilescope
