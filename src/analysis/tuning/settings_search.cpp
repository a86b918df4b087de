#include "analysis/tuning/settings_search.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "core/ranges.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

/// Shares of a tile's memory that splits are sought within. Those above 1 are for when trials show
/// that the model is too high.
constexpr std::array split_budget_shares{hopeless_share, 1.1, 1.0, 0.9};
/// No trial is expected to find settings too large that are predicted below this share.
constexpr double safe_share = 0.75;

constexpr std::array searched_memory_proportions{0.1, 0.2, 0.4, 0.6, 0.8};

class SettingsSearch {
 public:
  SettingsSearch(SettingsModel& model, const TuningScope& scope, const Progress& progress)
      : model_(model),
        program_(model.program()),
        layers_(*program_.layers),
        today_(program_.today),
        scope_(scope),
        progress_(progress),
        todays_ipus_(program_.ipus()),
        ipus_(scope.ipus.value_or(todays_ipus_)),
        limit_(static_cast<double>(program_.limit)) {}

  std::vector<SettingsEstimate> run() {
    const std::vector<TuningSettings> batches = micro_batches();
    std::vector<bool> offloadings{today_.offloads_state};
    if (scope_.searches(Setting::Offload) && program_.state_bytes > 0)
      offloadings.push_back(!today_.offloads_state);
    for (std::size_t round = 0; round < offloadings.size(); ++round) {
      for (std::size_t index = 0; index < batches.size(); ++index) {
        progress_.report("Searching the settings", (round * batches.size()) + index,
                         offloadings.size() * batches.size());
        TuningSettings settings = batches[index];
        settings.offloads_state = offloadings[round];
        if (add_with_each_recomputation(settings) > hopeless_share * limit_) break;
      }
    }
    if (found_.empty()) {
      throw std::invalid_argument(fmt::format("The model's {} cannot be divided among {}.",
                                              format_count(program_.model_layers(), "layer"),
                                              format_count(ipus_, "IPU")));
    }
    if (scope_.searches(Setting::MemoryProportion)) add_memory_proportions();
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::size_t stage_count() const {
    if (ipus_ == todays_ipus_) return layers_.current.size();
    return ipus_ + (layers_.ends_on_first_ipu && ipus_ > 1 ? 1 : 0);
  }

  /// Ascending. All divisors of a step's samples, or if those are many, the first few and then one
  /// for each half as much again.
  [[nodiscard]] std::vector<std::int64_t> micro_batch_sizes() const {
    constexpr std::int64_t largest_scale = 64;
    const std::int64_t size = today_.micro_batch_size;
    if (!scope_.searches(Setting::MicroBatch) ||
        program_.batch_source == TunableProgram::BatchSource::Unknown)
      return {size};
    const std::int64_t samples = size * today_.accumulation;
    const bool keeps_step = scope_.searches(Setting::Accumulation);
    std::vector<std::int64_t> sizes;
    for (std::int64_t next = 1; next <= largest_scale * size; ++next) {
      if (keeps_step && samples % next != 0) continue;
      const bool is_round = std::has_single_bit(static_cast<std::uint64_t>(next));
      if (next <= 6 || next == size || is_round || next * 3 >= sizes.back() * 4)
        sizes.push_back(next);
    }
    return sizes;
  }

  /// Those that the framework can run, ascending.
  [[nodiscard]] std::vector<TuningSettings> micro_batches() const {
    std::vector<TuningSettings> batches;
    for (const std::int64_t size : micro_batch_sizes()) {
      TuningSettings settings = today_;
      settings.micro_batch_size = size;
      if (scope_.searches(Setting::Accumulation))
        settings.accumulation = today_.micro_batch_size * today_.accumulation / size;
      const bool has_compiled =
          settings.accumulation == today_.accumulation && ipus_ == todays_ipus_;
      if (has_compiled || allowed_micro_batches(layers_, stage_count(), settings.accumulation) ==
                              settings.accumulation)
        batches.push_back(settings);
    }
    if (!batches.empty()) return batches;
    throw std::invalid_argument(
        fmt::format("On {} the framework needs {} micro batches in a step, and no micro batch "
                    "gives a number that will do. "
                    "Raise the samples of a step first.",
                    format_count(ipus_, "IPU"),
                    allowed_micro_batches(layers_, stage_count(), today_.accumulation)));
  }

  /// The numbers of layers to give checkpoints, ascending from 0.
  [[nodiscard]] std::vector<std::uint32_t> checkpoint_counts() const {
    if (!scope_.searches(Setting::Recompute)) return {today_.recomputed_layers};
    const std::uint32_t layers = program_.model_layers();
    const Framework framework = layers_.framework;
    if (!scope_.of_command && ipus_ == 1 && framework == Framework::PopTorch) return {0, layers};
    if (!scope_.of_command &&
        (ipus_ == 1 ? framework == Framework::TensorFlow : framework == Framework::PopXl))
      return {0};
    // A pipeline's last stage has its backward pass at once, and stashes nothing.
    const std::uint32_t most = ipus_ == 1 ? layers : layers - 1;
    const std::uint32_t steps = std::min(most, layers > 200 ? 4U : 16U);
    std::vector<std::uint32_t> counts{0};
    for (std::uint32_t step = 1; step <= steps; ++step) counts.push_back(most * step / steps);
    return counts;
  }

  /// From the least to the most.
  [[nodiscard]] std::vector<TuningSettings> recomputations(TuningSettings settings) const {
    if (!layers_.is_training || layers_.checkpointing.way == Recomputing::Unknown)
      return {settings};
    const bool is_pipeline = ipus_ > 1;
    // For a command that does not say: as today, or in a new pipeline as the framework does.
    const bool by_default =
        is_pipeline && ways_to_recompute(layers_, ipus_).front() != Recomputing::Off;
    const bool searches_stages = is_pipeline && scope_.searches(Setting::RecomputeStages);
    std::vector<TuningSettings> all;
    for (const std::uint32_t count : checkpoint_counts()) {
      settings.recomputed_layers = count;
      if (count == 0 && searches_stages) {
        settings.recomputes_stages = false;
        all.push_back(settings);
      }
      settings.recomputes_stages = by_default || searches_stages || (is_pipeline && count > 0);
      all.push_back(settings);
    }
    return all;
  }

  /// Returns the least that any of them needs of a tile.
  double add_with_each_recomputation(const TuningSettings& batch) {
    double least = std::numeric_limits<double>::infinity();
    for (TuningSettings& settings : recomputations(batch)) {
      const auto add = [&](const std::optional<std::vector<std::uint32_t>>& split) {
        if (!split) return std::numeric_limits<double>::infinity();
        settings.split = *split;
        const double bytes = add_estimate(settings);
        least = std::min(least, bytes);
        return bytes;
      };
      double of_fastest = ipus_ == todays_ipus_ ? add(today_.split) : 0;
      if (scope_.searches(Setting::Split)) {
        const auto fastest = model_.fastest_split_for(settings, ipus_, std::nullopt);
        of_fastest = add(fastest);
        if (fastest) add_neighbours(settings, *fastest);
        double of_last = of_fastest;
        for (const double share : split_budget_shares) {
          if (ipus_ == 1 || of_last <= share * limit_) continue;
          const auto fitting = model_.fastest_split_for(settings, ipus_, share * limit_);
          if (!fitting) break;
          of_last = add(fitting);
        }
      }
      // Recomputing more would only be slower.
      if (of_fastest < safe_share * limit_) break;
    }
    return least;
  }

  /// With another micro batch, the layers' cycles are too rough to tell the fastest split from
  /// those that are one layer away. That layer matters only in short stages.
  void add_neighbours(TuningSettings settings, const Split& fastest) {
    constexpr std::size_t most_layers_in_stage = 12;
    if (settings.micro_batch_size == today_.micro_batch_size ||
        program_.model_layers() > most_layers_in_stage * fastest.size())
      return;
    for (std::size_t stage = 0; stage + 1 < fastest.size(); ++stage) {
      for (const auto& [from, to] : {std::pair(stage, stage + 1), std::pair(stage + 1, stage)}) {
        settings.split = fastest;
        ++settings.split[to];
        if (--settings.split[from] > 0 && !program_.chain_split(settings.split).empty())
          add_estimate(settings);
      }
    }
  }

  /// Returns what it needs of a tile.
  double add_estimate(const TuningSettings& settings) {
    const auto known = std::ranges::find(found_, settings, &SettingsEstimate::settings);
    if (known != found_.end()) return known->tile_bytes;
    return found_.emplace_back(model_.estimate(settings)).tile_bytes;
  }

  /// The model gives the same for each. Only trials tell them apart.
  void add_memory_proportions() {
    for (SettingsEstimate estimate : std::vector(found_)) {
      for (const double proportion : searched_memory_proportions) {
        if (proportion == today_.memory_proportion) continue;
        estimate.settings.memory_proportion = proportion;
        estimate.of_bytes.memory_proportion = estimate.of_speed.memory_proportion =
            log_ratio(proportion, today_.memory_proportion.value_or(usual_memory_proportion));
        found_.push_back(estimate);
      }
    }
  }

  SettingsModel& model_;
  const TunableProgram& program_;
  const LayerCosts& layers_;
  const TuningSettings& today_;
  const TuningScope& scope_;
  const Progress& progress_;
  std::uint32_t todays_ipus_;
  std::uint32_t ipus_;
  double limit_;
  std::vector<SettingsEstimate> found_;
};

}  // namespace

bool TuningScope::searches(Setting setting) const {
  if (of_command) return of_command->contains(setting);
  return setting != Setting::MemoryProportion || has_memory_proportions;
}

std::vector<SettingsEstimate> search_settings(SettingsModel& model, const TuningScope& scope,
                                              const Progress& progress) {
  return SettingsSearch(model, scope, progress).run();
}

}  // namespace tilescope
