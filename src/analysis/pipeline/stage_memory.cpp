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

TILESCOPE_VECTORISED Bytes fullest_of_stage(std::size_t tiles, const Bytes* resident,
                                            const Bytes* transient, const Bytes* input,
                                            Bytes stashed) {
  Bytes most = 0;
  for (std::size_t tile = 0; tile < tiles; ++tile)
    most = std::max(most, resident[tile] + transient[tile] + (stashed * input[tile]));
  return most;
}

}  // namespace

void StageMemory::add_layer() {
  add_to_stage(costs_.layers[next_++], costs_.is_training, resident_.size(), resident_.data(),
               held_.data(), transient_.data());
}

Bytes StageMemory::peak(std::int64_t stages_after) const {
  const Bytes stashed = costs_.is_training && stages_after > 0 ? (2 * stages_after) + 1 : 0;
  return fullest_of_stage(resident_.size(), resident_.data(), transient_.data(), input_.data(),
                          stashed);
}

}  // namespace tilescope
