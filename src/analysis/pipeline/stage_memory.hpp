#pragma once

#include <algorithm>

#include "tilescope/analysis/pipeline/layer_costs.hpp"

namespace tilescope {

/// The memory of each tile of a stage, as layers are added to its end.
///
/// While a layer runs, the stage has its shared code, what all its layers keep resident, its input,
/// what the layers before that one hold, and that layer's own working memory. It also stashes its
/// input for each micro batch that is further down the pipeline.
class StageMemory {
 public:
  StageMemory(const LayerCosts& costs, std::size_t first_layer)
      : costs_(costs),
        next_(first_layer),
        input_(first_layer == 0 ? costs.input : costs.layers[first_layer - 1].passed),
        resident_(costs.shared),
        held_(input_),
        transient_(costs.shared.size()) {}

  void add_layer() {
    const LayerCost& layer = costs_.layers[next_++];
    for (std::size_t tile = 0; tile < resident_.size(); ++tile) {
      // In training, the gradient that comes back is as large as what was passed on.
      const Bytes gradient = costs_.is_training ? layer.passed[tile] : 0;
      resident_[tile] += layer.resident[tile];
      transient_[tile] = std::max(transient_[tile], held_[tile] + layer.working[tile] + gradient);
      // In inference, a layer's input is dropped as soon as it is used.
      held_[tile] = costs_.is_training ? held_[tile] + layer.held[tile] : layer.passed[tile];
    }
  }

  /// Of its fullest tile.
  [[nodiscard]] Bytes peak(std::int64_t stages_after) const {
    const Bytes stashed = costs_.is_training && stages_after > 0 ? (2 * stages_after) + 1 : 0;
    Bytes most = 0;
    for (std::size_t tile = 0; tile < resident_.size(); ++tile)
      most = std::max(most, resident_[tile] + transient_[tile] + (stashed * input_[tile]));
    return most;
  }

 private:
  const LayerCosts& costs_;
  std::size_t next_;
  const BytesByTile& input_;
  BytesByTile resident_;
  BytesByTile held_;
  BytesByTile transient_;
};

}  // namespace tilescope
