#include "analysis/pipeline/stage_memory.hpp"

#include "core/vectorised.hpp"

namespace tilescope {
namespace {

TILESCOPE_VECTORISED void add_to_stage(const LayerCost& layer, bool is_training, std::size_t tiles,
                                       Bytes* __restrict resident, Bytes* __restrict held,
                                       Bytes* __restrict transient) {
  const Bytes* const own_resident = layer.resident.data();
  const Bytes* const own_held = layer.held.data();
  const Bytes* const working = layer.working.data();
  const Bytes* const passed = layer.passed.data();
  if (is_training) {
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      resident[tile] += own_resident[tile];
      // The gradient that comes back is as large as what was passed on.
      transient[tile] = std::max(transient[tile], held[tile] + working[tile] + passed[tile]);
      held[tile] += own_held[tile];
    }
    return;
  }
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    resident[tile] += own_resident[tile];
    transient[tile] = std::max(transient[tile], held[tile] + working[tile]);
    // A layer's input is dropped as soon as it is used.
    held[tile] = passed[tile];
  }
}

/// The search asks this of every stage that it tries. Signs are quicker to gather than a maximum.
TILESCOPE_VECTORISED bool any_tile_over(Bytes budget, std::size_t tiles, const Bytes* resident,
                                        const Bytes* transient, const Bytes* input, Bytes stashed) {
  Bytes signs = 0;
  for (std::size_t tile = 0; tile < tiles; ++tile)
    signs |= budget - resident[tile] - transient[tile] - (stashed * input[tile]);
  return signs < 0;
}

}  // namespace

void StageMemory::add_layer() {
  add_to_stage(costs_.layers[next_++], costs_.is_training, resident_.size(), resident_.data(),
               held_.data(), transient_.data());
}

Bytes StageMemory::stashed_inputs(std::int64_t stages_after) const {
  return costs_.is_training && stages_after > 0 ? (2 * stages_after) + 1 : 0;
}

Bytes StageMemory::peak(std::int64_t stages_after) const {
  const Bytes stashed = stashed_inputs(stages_after);
  Bytes most = 0;
  for (std::size_t tile = 0; tile < resident_.size(); ++tile)
    most = std::max(most, resident_[tile] + transient_[tile] + (stashed * input_[tile]));
  return most;
}

bool StageMemory::fits(std::int64_t stages_after) const {
  return !any_tile_over(costs_.budget, resident_.size(), resident_.data(), transient_.data(),
                        input_.data(), stashed_inputs(stages_after));
}

}  // namespace tilescope
