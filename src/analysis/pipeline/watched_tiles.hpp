#pragma once

#include "analysis/pipeline/layer_costs.hpp"

namespace tilescope {

/// The tiles that the search for a split looks at. Few tiles decide whether a stage fits, and
/// trying a stage on all of them would be nearly all of the search's work.
///
/// What does not fit on these does not fit on all. So the best split for these is the best of all
/// if it fits on all, and otherwise it shows which tiles to add.
class WatchedTiles {
 public:
  /// It starts with those that the layers keep the most on.
  explicit WatchedTiles(const LayerCosts& costs);

  /// Only what StageMemory reads is filled in.
  [[nodiscard]] const LayerCosts& memory() const { return memory_; }
  /// The same, of only the tiles that were added last.
  [[nodiscard]] const LayerCosts& memory_of_latest() const { return latest_; }
  [[nodiscard]] bool has_all() const { return unwatched_.empty(); }
  /// Adds those with the least headroom: as many as there are, so that few rounds are needed.
  void add_fullest(const BytesByTile& headrooms);

 private:
  const LayerCosts& costs_;
  LayerCosts memory_;
  LayerCosts latest_;
  std::vector<std::size_t> unwatched_;
};

}  // namespace tilescope
