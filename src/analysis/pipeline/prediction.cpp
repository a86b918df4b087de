// The cycles and the memory of a given split.

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/pipeline/split.hpp"
#include "analysis/pipeline/stage_memory.hpp"
#include "core/ranges.hpp"

namespace tilescope {
namespace {

/// For one micro batch, and for one update.
struct StageWork {
  double forward = 0;
  double backward = 0;
  double update = 0;
  IpuId ipu;
};

/// From an empty pipeline to the end of the update. In each round, every stage does the forward
/// pass of one micro batch and the backward pass of an earlier one, and all wait for the slowest.
double cycles_of_schedule(std::span<const StageWork> stages, std::int64_t micro_batches,
                          bool is_training) {
  const auto count = std::ssize(stages);
  const std::size_t ipus = std::ranges::max(stages, {}, &StageWork::ipu).ipu.value + 1;
  const std::int64_t depth = is_training ? 2 * (count - 1) : count - 1;
  // Every round of the steady state is alike, so only one of them is worked out.
  const std::int64_t simulated = std::min(micro_batches, depth + 1);
  const auto is_at_work = [simulated](std::int64_t batch) {
    return batch >= 0 && batch < simulated;
  };
  double cycles = 0;
  for (std::int64_t round = 0; round < simulated + depth; ++round) {
    std::vector<double> by_ipu(ipus);
    for (std::int64_t stage = 0; stage < count; ++stage) {
      const StageWork& work = stages[static_cast<std::size_t>(stage)];
      if (is_at_work(round - stage)) by_ipu[work.ipu.value] += work.forward;
      if (is_at_work(round - (depth - stage))) by_ipu[work.ipu.value] += work.backward;
    }
    cycles += std::ranges::max(by_ipu) *
              static_cast<double>(round == depth ? 1 + micro_batches - simulated : 1);
  }
  std::vector<double> updates(ipus);
  for (const StageWork& work : stages) updates[work.ipu.value] += work.update;
  return cycles + std::ranges::max(updates);
}

/// Each copy between IPUs is taken to cost what one does today.
Cycles other_cycles_of(const LayerCosts& costs, std::size_t stages) {
  if (costs.current.size() < 2) return costs.other_cycles;
  return costs.other_cycles * static_cast<Cycles>(stages - 1) / (std::ssize(costs.current) - 1);
}

std::vector<SplitPrediction::Stage> stages_of(const LayerCosts& costs, const Split& split) {
  std::vector<SplitPrediction::Stage> stages;
  std::uint32_t first = 0;
  for (const std::uint32_t count : split) {
    stages.push_back({.first_layer = first,
                      .layer_count = count,
                      .ipu = {static_cast<std::uint32_t>(stages.size())}});
    first += count;
  }
  if (costs.ends_on_first_ipu) stages.back().ipu = {0};
  for (std::size_t index = 0; split == costs.current && index < costs.current_ipus.size(); ++index)
    stages[index].ipu = costs.current_ipus[index];
  return stages;
}

std::optional<std::int64_t> needed_micro_batches(const LayerCosts& costs, std::size_t stages) {
  const std::int64_t needed = allowed_micro_batches(costs, stages, costs.accumulation());
  // Today's program has compiled.
  if (needed == costs.accumulation() || stages == costs.current.size()) return std::nullopt;
  return needed;
}

void predict_cycles(const LayerCosts& costs, SplitPrediction& prediction) {
  const bool is_today =
      prediction.split() == costs.current && prediction.checkpointing == costs.checkpointing;
  std::vector<StageWork> work;
  // A stream copy holds up every IPU, so those of the updates take turns.
  const Cycles remote_cycles = total_of(costs.layers, &LayerCost::remote_cycles);
  for (SplitPrediction::Stage& stage : prediction.stages) {
    const std::size_t end = stage.first_layer + stage.layer_count;
    const std::size_t recomputed_end =
        end_of_recomputed(costs, prediction.checkpointing, stage.first_layer, end);
    StageWork& own = work.emplace_back(StageWork{.ipu = stage.ipu});
    Cycles cycles = 0;
    for (std::size_t index = stage.first_layer; index < end; ++index) {
      const LayerCost& layer = costs.layers[index];
      Cycles recomputed = layer.recomputed_cycles;
      if (!is_today && index >= recomputed_end) recomputed = 0;
      if (!is_today && index < recomputed_end && recomputed == 0) recomputed = layer.forward_cycles;
      prediction.recomputed_cycles += recomputed;
      cycles += layer.cycles() + recomputed;
      own.forward += ratio(layer.forward_cycles, costs.micro_batches);
      own.backward += ratio(layer.backward_cycles + recomputed, costs.micro_batches);
      own.update += ratio(layer.update_cycles - layer.remote_cycles, costs.updates);
    }
    stage.cycles = cycles;
  }
  const std::int64_t in_a_step = prediction.needed_micro_batches.value_or(costs.accumulation());
  const double once =
      cycles_of_schedule(work, in_a_step, costs.is_training) + ratio(remote_cycles, costs.updates);
  prediction.device_cycles = std::llround(once * ratio(costs.micro_batches, in_a_step)) +
                             other_cycles_of(costs, work.size());
}

void predict_memory(const LayerCosts& costs, SplitPrediction& prediction) {
  std::map<IpuId, StageMemory> by_ipu;
  auto stages_after = std::ssize(prediction.stages);
  for (const SplitPrediction::Stage& stage : prediction.stages) {
    StageMemory& memory =
        by_ipu.try_emplace(stage.ipu, costs, prediction.checkpointing).first->second;
    memory.begin_stage(stage.first_layer);
    for (std::uint32_t layer = 0; layer < stage.layer_count; ++layer) memory.add_layer();
    memory.end_stage(--stages_after);
  }
  prediction.fits = true;
  for (SplitPrediction::Stage& stage : prediction.stages) {
    const StageMemory& memory = by_ipu.at(stage.ipu);
    stage.peak_tile_bytes = memory.peak(0);
    stage.headroom_bytes = costs.budget - *stage.peak_tile_bytes;
    if (memory.has_too_much_code()) prediction.has_too_much_code = true;
    if (!memory.most_stages_after(0)) prediction.fits = false;
  }
}

}  // namespace

std::string_view to_string(Recomputing recomputing) {
  constexpr std::array<std::string_view, 4> names{"off", "stages", "layers", "unknown"};
  return names.at(static_cast<std::size_t>(recomputing));
}

// PopART wants a micro batch for each of its stages, of which training has 2n - 1
// (transforms/pipeline.cpp), and so does PopTorch (Compiler.cpp). TensorFlow wants a multiple of
// its 2n (pipeline_visitor.cc).
std::int64_t allowed_micro_batches(const LayerCosts& costs, std::size_t stages,
                                   std::int64_t wanted) {
  const auto count = static_cast<std::int64_t>(stages);
  if (count < 2) return wanted;
  if (costs.framework == Framework::TensorFlow) {
    const std::int64_t period = costs.is_training ? 2 * count : count;
    return (wanted + period - 1) / period * period;
  }
  if (!marks_stages_and_recomputation(costs.framework)) return wanted;
  return std::max(wanted, costs.is_training ? (2 * count) - 1 : count);
}

std::size_t end_of_recomputed(const LayerCosts& costs, Checkpointing checkpointing,
                              std::size_t first, std::size_t end) {
  const Recomputing way = checkpointing.way;
  if (!costs.is_training || way == Recomputing::Off || way == Recomputing::Unknown) return first;
  if (end < costs.layers.size()) return end;
  // The backward pass starts at once with whatever follows the last checkpoint.
  const std::size_t checkpointed = std::clamp<std::size_t>(checkpointing.layers, first, end);
  return way == Recomputing::Layers ? std::max(checkpointed, end - 1) : checkpointed;
}

std::optional<Bytes> SplitPrediction::peak_tile_bytes() const {
  return std::ranges::max(stages, {}, &Stage::peak_tile_bytes).peak_tile_bytes;
}

std::uint32_t SplitPrediction::ipus() const {
  const std::vector<IpuId> used = each_of(stages, &Stage::ipu);
  return static_cast<std::uint32_t>(std::set(used.begin(), used.end()).size());
}

Split SplitPrediction::split() const {
  Split counts(stages.size());
  std::ranges::transform(stages, counts.begin(), &Stage::layer_count);
  return counts;
}

SplitPrediction predict_split(const LayerCosts& costs, const Split& split,
                              Checkpointing checkpointing) {
  if (split.empty() || std::ranges::min(split) == 0 || total_of(split) != std::ssize(costs.layers))
    throw std::invalid_argument("A split gives each stage some layers, and each layer a stage.");
  SplitPrediction prediction{.stages = stages_of(costs, split),
                             .checkpointing = checkpointing,
                             .needed_micro_batches = needed_micro_batches(costs, split.size())};
  if (costs.basis != LayerCosts::Basis::MemoryOnly) predict_cycles(costs, prediction);
  if (costs.has_memory()) predict_memory(costs, prediction);
  prediction.parts_tied_layers =
      split != costs.current &&
      std::ranges::any_of(prediction.stages, [&](const SplitPrediction::Stage& stage) {
        return costs.layers[stage.first_layer + stage.layer_count - 1].is_tied_to_next;
      });
  if (prediction.parts_tied_layers) prediction.fits = false;
  return prediction;
}

}  // namespace tilescope
