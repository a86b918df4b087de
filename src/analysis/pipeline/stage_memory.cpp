#include "analysis/pipeline/stage_memory.hpp"

#include <algorithm>

#include "analysis/attribution/model_operations.hpp"
#include "core/vectorised.hpp"

namespace tilescope {
namespace {

/// `kept` is what the layer keeps while the later ones of its stage run.
TILESCOPE_VECTORISED void add_for_training(const LayerCost& layer, const Bytes* kept,
                                           std::size_t tiles, Bytes* __restrict held,
                                           Bytes* __restrict transient) {
  const Bytes* const working = layer.working.data();
  const Bytes* const passed = layer.passed.data();
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    // The gradient that comes back is as large as what was passed on.
    transient[tile] = std::max(transient[tile], held[tile] + working[tile] + passed[tile]);
    held[tile] += kept[tile];
  }
}

TILESCOPE_VECTORISED void add_for_inference(const LayerCost& layer, std::size_t tiles,
                                            Bytes* __restrict held, Bytes* __restrict transient) {
  const Bytes* const working = layer.working.data();
  const Bytes* const passed = layer.passed.data();
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    transient[tile] = std::max(transient[tile], held[tile] + working[tile]);
    // A layer's input is dropped as soon as it is used.
    held[tile] = passed[tile];
  }
}

TILESCOPE_VECTORISED void add_by_tile(const BytesByTile& bytes, Bytes* __restrict sums) {
  const Bytes* const values = bytes.data();
  const std::size_t tiles = bytes.size();
  for (std::size_t tile = 0; tile < tiles; ++tile) sums[tile] += values[tile];
}

TILESCOPE_VECTORISED void subtract_by_tile(const BytesByTile& bytes, Bytes* __restrict rests) {
  const Bytes* const values = bytes.data();
  const std::size_t tiles = bytes.size();
  for (std::size_t tile = 0; tile < tiles; ++tile) rests[tile] -= values[tile];
}

TILESCOPE_VECTORISED bool any_negative(const BytesByTile& bytes) {
  Bytes signs = 0;
  for (const Bytes own : bytes) signs |= own;
  return signs < 0;
}

/// The search asks this of every stage that it tries. Signs are quicker to gather than a maximum.
TILESCOPE_VECTORISED bool any_tile_over(Bytes budget, std::size_t tiles, const Bytes* resident,
                                        const Bytes* transient, const Bytes* stashed,
                                        Bytes copies) {
  Bytes signs = 0;
  for (std::size_t tile = 0; tile < tiles; ++tile)
    signs |= budget - resident[tile] - transient[tile] - (copies * stashed[tile]);
  return signs < 0;
}

/// The highest number below `limit` that `fits`, where all below such a number fit too. It is
/// usually close to the limit, so the search starts there.
template <typename Fits>
std::optional<std::size_t> highest_below(std::size_t limit, const Fits& fits) {
  for (std::size_t stride = 1; limit > 0; stride *= 2) {
    std::size_t fitting = limit - std::min(stride, limit);
    if (!fits(fitting)) {
      limit = fitting;
      continue;
    }
    while (fitting + 1 < limit) {
      const std::size_t middle = (fitting + limit) / 2;
      (fits(middle) ? fitting : limit) = middle;
    }
    return fitting;
  }
  return std::nullopt;
}

}  // namespace

StageMemory::StageMemory(const LayerCosts& costs, Checkpointing checkpointing)
    : costs_(costs),
      checkpointing_(checkpointing),
      resident_(costs.shared),
      transient_(costs.shared.size()),
      room_for_code_(costs.room_for_code) {}

void StageMemory::begin_stage(std::size_t first_layer) {
  first_ = next_ = first_layer;
  held_ = stashed_ = first_layer == 0 ? costs_.input : costs_.layers[first_layer - 1].passed;
}

void StageMemory::add_layer() {
  const std::size_t index = next_++;
  const LayerCost& layer = costs_.layers[index];
  const std::size_t tiles = resident_.size();
  add_by_tile(layer.resident, resident_.data());
  subtract_by_tile(layer.code, room_for_code_.data());
  if (!costs_.is_training) {
    add_for_inference(layer, tiles, held_.data(), transient_.data());
    return;
  }
  const BytesByTile& kept = checkpointing_.has_checkpoint_after(index) ? layer.passed : layer.held;
  add_for_training(layer, kept.data(), tiles, held_.data(), transient_.data());

  const bool stashes_all = checkpointing_.way == Recomputing::Off;
  if (index > first_ && (stashes_all || checkpointing_.has_checkpoint_after(index - 1)))
    add_by_tile(costs_.layers[index - 1].passed, stashed_.data());
  if (!stashes_all) return;
  // What it passes on is stashed by whichever stage reads it.
  for (std::size_t tile = 0; tile < tiles; ++tile)
    stashed_[tile] += std::max<Bytes>(0, layer.held[tile] - layer.passed[tile]);
}

void StageMemory::end_stage(std::int64_t stages_after) {
  const Bytes copies = stashed_copies(stages_after);
  for (std::size_t tile = 0; tile < resident_.size(); ++tile)
    resident_[tile] += copies * stashed_[tile];
}

Bytes StageMemory::stashed_copies(std::int64_t stages_after) const {
  return costs_.is_training ? stash_depth(stages_after) : 0;
}

Bytes StageMemory::peak(std::int64_t stages_after) const {
  const Bytes copies = stashed_copies(stages_after);
  Bytes most = 0;
  for (std::size_t tile = 0; tile < resident_.size(); ++tile)
    most = std::max(most, peak_on(tile, copies));
  return most;
}

bool StageMemory::has_too_much_code() const {
  return any_negative(room_for_code_);
}

std::optional<std::size_t> StageMemory::most_stages_after(std::size_t limit) const {
  if (has_too_much_code()) return std::nullopt;
  return highest_below(limit + 1, [&](std::size_t stages) {
    return !any_tile_over(costs_.budget, resident_.size(), resident_.data(), transient_.data(),
                          stashed_.data(), stashed_copies(static_cast<std::int64_t>(stages)));
  });
}

void StageMemory::lower_to_headrooms(std::int64_t stages_after, BytesByTile& least) const {
  const Bytes copies = stashed_copies(stages_after);
  for (std::size_t tile = 0; tile < resident_.size(); ++tile)
    least[tile] = std::min(least[tile], costs_.budget - peak_on(tile, copies));
  for (std::size_t tile = 0; tile < room_for_code_.size(); ++tile)
    least[tile] = std::min(least[tile], room_for_code_[tile]);
}

}  // namespace tilescope
