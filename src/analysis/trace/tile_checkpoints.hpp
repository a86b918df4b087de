#pragma once

#include "analysis/trace/timeline.hpp"

namespace tilescope {

/// Every tile's clock, saved now and then, so that a picture of the tiles need not replay a trace
/// from its start.
struct TileCheckpoints {
  struct Ipu {
    /// Each tile's clock before the IPU's entry 0 in the timeline, before entry `interval`..., and
    /// at the end. Empty for a trace without cycles by tile.
    std::vector<CycleListId> clocks;
    /// The earliest and latest of each checkpoint's clocks.
    std::vector<CycleRange> bounds;
    /// The StepKind that each tile mostly did between one checkpoint and the next.
    std::vector<CycleListId> main_kinds;
    /// Holds `clocks` and `main_kinds`.
    CycleLists saved;
  };

  std::vector<Ipu> ipus;
  std::size_t interval = 1;
};

/// Made once for each report. Throws Unavailable when there is no trace.
std::shared_ptr<const TileCheckpoints> tile_checkpoints_of(const PoplarReport& report,
                                                           const Progress& progress = {});

}  // namespace tilescope
