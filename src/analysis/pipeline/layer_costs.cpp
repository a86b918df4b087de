#include "analysis/pipeline/layer_costs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/attribution/roles.hpp"
#include "analysis/pipeline/measures.hpp"
#include "analysis/pipeline/split.hpp"
#include "analysis/trace/run_groups.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"
#include "tilescope/analysis/memory/fit.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

/// A larger error on today's split gets a warning.
constexpr double calibration_tolerance = 0.1;

/// Empty when the profile does not store it.
std::optional<Bytes> stored_live_peak(const TileMemory& memory, TileId tile) {
  if (memory.always_live.empty() || memory.not_always_live_peak.empty()) return std::nullopt;
  return memory.always_live[tile.value] + memory.not_always_live_peak[tile.value];
}

void describe_today(const PoplarReport& report, const LayerMap& map, LayerCosts& costs,
                    const Progress& progress) {
  const Target& target = *report.target();
  const TileMemory& memory = *report.tile_memory(progress);
  const Fit fit = check_fit(target, memory);
  costs.fits_today = fit.fits();
  std::vector<IpuId>& ipus = costs.current_ipus;
  for (const IpuId ipu : map.ipus) {
    if (ipus.empty() || ipus.back() != ipu) {
      ipus.push_back(ipu);
      costs.current.push_back(0);
    }
    ++costs.current.back();
  }
  costs.budget = fit.limit;
  if (!stored_live_peak(memory, fit.fullest.front())) return;
  for (const IpuId ipu : ipus) {
    Bytes& peak = costs.current_peaks.emplace_back();
    Bytes& headroom = costs.current_headrooms.emplace_back(fit.limit);
    const TileRange tiles = target.tiles_of(Scope(ipu));
    for (TileId tile = tiles.first; tile < tiles.end; ++tile.value) {
      peak = std::max(peak, stored_live_peak(memory, tile).value_or(0));
      headroom = std::min(headroom, fit.limit - memory.total_including_gaps[tile.value]);
    }
  }
  costs.budget -=
      expected_overhead_bytes(fit.limit, fit.fullest_bytes, std::ranges::max(costs.current_peaks));
}

/// Tests the model on the one split whose figures are known, and makes it agree with them.
void calibrate_cycles(LayerCosts& costs) {
  const SplitPrediction today = predict_split(costs, costs.current, costs.checkpointing);
  if (costs.current_device_cycles && today.device_cycles) {
    costs.other_cycles = *costs.current_device_cycles - *today.device_cycles;
    if (std::abs(ratio(costs.other_cycles, std::max<Cycles>(*costs.current_device_cycles, 1))) >
        calibration_tolerance) {
      costs.warnings.push_back(fmt::format(
          "A run takes {} cycles, where a pipeline of its layers would take {}. Predictions keep "
          "that difference, so they are rough.",
          format_count(*costs.current_device_cycles), format_count(*today.device_cycles)));
    }
  }
}

void calibrate_memory(LayerCosts& costs) {
  const SplitPrediction today = predict_split(costs, costs.current, costs.checkpointing);
  const Bytes highest = today.peak_tile_bytes().value_or(0);
  if (costs.fits_today) {
    costs.budget = std::max(costs.budget, highest);
  } else if (!today.has_too_much_code) {
    costs.budget = std::min(costs.budget, highest - 1);
  }
  if (costs.current_peaks.empty()) return;
  const Bytes stored = std::max<Bytes>(std::ranges::max(costs.current_peaks), 1);
  if (std::abs(ratio(highest - stored, stored)) > calibration_tolerance) {
    costs.warnings.push_back(fmt::format(
        "For today's split the layers add up to a peak of {} bytes, where the report has {}. "
        "Predicted peaks may be as far off.",
        format_count(highest), format_count(stored)));
  }
}

LayerCosts find_layer_cycles(const PoplarReport& report, const std::string& pattern,
                             const Progress& progress) {
  const auto map = layer_map(report, pattern, progress);
  LayerCosts costs;
  if (report.target()) costs.clock_hz = report.target()->clock_hz;
  for (const std::string& name : map->names) costs.layers.push_back({name});
  costs.is_training =
      std::ranges::any_of(map->operations->list, [](const ModelOperation& operation) {
        return operation.pass && is_backward(*operation.pass);
      });
  describe_today(report, *map, costs, progress);
  describe_setup(*report.debug_contexts(progress), *map, costs);
  measure_layer_cycles(report, *map, costs, progress);
  calibrate_cycles(costs);
  return costs;
}

LayerCosts find_layer_costs(const PoplarReport& report, const std::string& pattern,
                            const Progress& progress) {
  report.load_together(
      {&PoplarReport::variable_totals, &PoplarReport::programs, &PoplarReport::debug_contexts,
       grouped_runs_of, model_operations, entry_purposes, &PoplarReport::program_costs},
      progress);
  LayerCosts costs = *layer_cycles(report, pattern, progress);
  try {
    add_layer_memory(report, pattern, {}, costs, progress);
    calibrate_memory(costs);
  } catch (const Unavailable& error) {
    if (costs.basis == LayerCosts::Basis::MemoryOnly) throw;
    costs.warnings.push_back("Whether a split fits is not known. " + error.absence().message());
  }
  return costs;
}

}  // namespace

std::shared_ptr<const LayerCosts> layer_costs(const PoplarReport& report,
                                              const std::string& pattern,
                                              const Progress& progress) {
  return indexed(report, "layer costs " + pattern, progress,
                 [&](const PoplarReport& own, const Progress& shared) {
                   return find_layer_costs(own, pattern, shared);
                 });
}

std::shared_ptr<const LayerCosts> layer_cycles(const PoplarReport& report,
                                               const std::string& pattern,
                                               const Progress& progress) {
  return indexed(report, "layer cycles " + pattern, progress,
                 [&](const PoplarReport& own, const Progress& shared) {
                   return find_layer_cycles(own, pattern, shared);
                 });
}

void add_layer_memory(const PoplarReport& report, const std::string& pattern,
                      const ChangedVariables& changed, LayerCosts& costs,
                      const Progress& progress) {
  measure_layer_memory(report, *layer_map(report, pattern, progress), changed, costs, progress);
}

}  // namespace tilescope
