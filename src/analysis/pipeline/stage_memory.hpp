#pragma once

#include "analysis/pipeline/layer_costs.hpp"

namespace tilescope {

/// The memory of each tile of an IPU, as stages are put on it and layers are added to their ends.
///
/// While a layer runs, the IPU has its shared code, what all its layers keep resident, the stage's
/// input, what the layers before that one hold, and that layer's own working memory. Each stage
/// also stashes what it cannot recompute, for each micro batch that is further down the pipeline.
class StageMemory {
 public:
  StageMemory(const LayerCosts& costs, Checkpointing checkpointing);

  void begin_stage(std::size_t first_layer);
  void add_layer();
  /// It stays on the IPU beside the next one. The figures below then take 0 for `stages_after`.
  void end_stage(std::int64_t stages_after);

  /// Of its fullest tile.
  [[nodiscard]] Bytes peak(std::int64_t stages_after) const;
  [[nodiscard]] bool has_too_much_code() const;
  /// The most, up to `limit`, with which that peak is within the budget. Empty if it is not even
  /// with none, or if the code is over its limit.
  [[nodiscard]] std::optional<std::size_t> most_stages_after(std::size_t limit) const;
  /// Lowers each tile's figure to what it has left of the budget, or of the room for code.
  void lower_to_headrooms(std::int64_t stages_after, BytesByTile& least) const;

 private:
  [[nodiscard]] Bytes stashed_copies(std::int64_t stages_after) const;
  [[nodiscard]] Bytes peak_on(std::size_t tile, Bytes copies) const {
    return resident_[tile] + transient_[tile] + (copies * stashed_[tile]);
  }

  const LayerCosts& costs_;
  Checkpointing checkpointing_;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
  BytesByTile resident_;
  BytesByTile held_;
  BytesByTile transient_;
  /// For one micro batch.
  BytesByTile stashed_;
  BytesByTile room_for_code_;
};

}  // namespace tilescope
