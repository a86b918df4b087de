#include "analysis/tuning/settings_model.hpp"

#include <cmath>

#include "analysis/pipeline/variants.hpp"
#include "analysis/what_if/effects.hpp"
#include "core/ranges.hpp"

namespace tilescope {
namespace {

/// For a report with no cycles, so that settings can at least be put in order. A layer's work is
/// taken to follow what it holds for its backward pass, which takes twice as long as its forward
/// pass. A tenth of each does not follow the micro batch.
void reason_cycles(const LayerCosts& with_memory, LayerCosts& costs) {
  for (std::size_t index = 0; index < costs.layers.size(); ++index) {
    const LayerCost& memory = with_memory.layers[index];
    LayerCost& layer = costs.layers[index];
    layer.forward_cycles =
        std::max<Bytes>(10, total_of(costs.is_training ? memory.held : memory.working)) *
        costs.micro_batches;
    layer.backward_cycles = costs.is_training ? 2 * layer.forward_cycles : 0;
    layer.fixed_forward_cycles = layer.forward_cycles / 10;
    layer.fixed_backward_cycles = layer.backward_cycles / 10;
  }
  costs.basis = LayerCosts::Basis::Estimated;
}

/// With reasoned cycles, offloading is taken to cost a third of a run: more than any other change.
void reason_offloading(LayerCosts& costs) {
  const Cycles cycles =
      total_of(costs.layers, &LayerCost::cycles) / (3 * std::ssize(costs.current));
  costs.layers.front().update_cycles += cycles;
  costs.layers.front().remote_cycles += cycles;
}

/// The same settings without those that a split and its recomputation add.
TuningSettings variant_part_of(const TuningSettings& settings) {
  return {.micro_batch_size = settings.micro_batch_size,
          .accumulation = settings.accumulation,
          .offloads_state = settings.offloads_state};
}

}  // namespace

SettingsModel::SettingsModel(PoplarReport report, std::string layer_pattern, TunableProgram program,
                             const Progress& progress)
    : report_(std::move(report)),
      layer_pattern_(std::move(layer_pattern)),
      program_(std::move(program)),
      progress_(progress),
      todays_layers_(*program_.layers) {
  report_.variable_totals(progress).require();
  const auto whole = layer_costs(report_, layer_pattern_, progress);
  if (!whole->has_memory())
    throw_unreadable(program_.path, "does not show the memory of its layers");
  if (todays_layers_.basis == LayerCosts::Basis::MemoryOnly) {
    reason_cycles(*whole, todays_layers_);
    if (program_.today.offloads_state) reason_offloading(todays_layers_);
  }
  today_ = predict_split(todays_layers_, todays_layers_.current, todays_layers_.checkpointing);

  const Bytes modelled =
      predict_split(*whole, whole->current, whole->checkpointing).peak_tile_bytes().value_or(0);
  const Bytes live = whole->current_peaks.empty() ? std::min(modelled, program_.fullest_tile_bytes)
                                                  : std::ranges::max(whole->current_peaks);
  peak_correction_ = ratio(std::max<Bytes>(live, 1), std::max<Bytes>(modelled, 1));
  overhead_bytes_ = static_cast<double>(
      expected_overhead_bytes(program_.limit, program_.fullest_tile_bytes, live));
}

SettingsEstimate SettingsModel::estimate(const TuningSettings& settings) {
  const TuningSettings& today = program_.today;
  const LayerCosts& costs = variant_for(settings).with_memory;
  const SplitPrediction prediction = predict_split(costs, program_.chain_split(settings.split),
                                                   program_.checkpointing_of(settings));
  SettingsEstimate estimate{
      .settings = settings,
      .tile_bytes = tile_bytes_of(prediction.peak_tile_bytes().value_or(0)),
      .speed = program_.speed_of(settings, prediction.device_cycles.value_or(0)),
      .cannot_fit = prediction.has_too_much_code || prediction.parts_tied_layers};
  Departure departure = departure_between(todays_layers_, today_, costs, prediction);
  departure.micro_batch = std::log(ratio(settings.micro_batch_size, today.micro_batch_size));
  departure.memory_proportion =
      log_ratio(settings.memory_proportion.value_or(usual_memory_proportion),
                today.memory_proportion.value_or(usual_memory_proportion));
  departure.split = settings.split;
  estimate.of_bytes = estimate.of_speed = departure;
  estimate.of_bytes.predicted_figure =
      log_ratio(estimate.tile_bytes, static_cast<double>(program_.fullest_tile_bytes));
  estimate.of_speed.predicted_figure =
      log_ratio(estimate.speed, program_.speed_of(today, today_.device_cycles.value_or(0)));
  return estimate;
}

std::optional<std::vector<std::uint32_t>> SettingsModel::fastest_split_for(
    const TuningSettings& settings, std::uint32_t ipus, std::optional<double> tile_bytes) {
  Variant& variant = variant_for(settings);
  if (tile_bytes)
    variant.with_memory.budget = std::llround((*tile_bytes - overhead_bytes_) / peak_correction_);
  const std::optional<Split> split =
      fastest_split(tile_bytes ? variant.with_memory : variant.without_memory, ipus,
                    program_.checkpointing_of(settings), progress_);
  if (!split) return std::nullopt;
  return program_.model_split(*split);
}

SettingsModel::Variant& SettingsModel::variant_for(const TuningSettings& settings) {
  if (variant_ && variant_->settings == variant_part_of(settings)) return *variant_;
  variant_.reset();
  const TuningSettings& today = program_.today;
  LayerCosts costs = todays_layers_;
  if (settings.offloads_state && !today.offloads_state) {
    if (program_.layers->basis == LayerCosts::Basis::MemoryOnly) {
      reason_offloading(costs);
    } else {
      offload_state(costs, program_.state_bytes);
    }
  }
  if (!settings.offloads_state && today.offloads_state) keep_state_on_chip(costs);
  change_micro_batch(costs, ratio(settings.micro_batch_size, today.micro_batch_size),
                     settings.accumulation);
  LayerCosts with_memory = costs;
  add_layer_memory(report_, layer_pattern_, changed_variables(settings), with_memory, progress_);
  return variant_.emplace(
      Variant{variant_part_of(settings), std::move(costs), std::move(with_memory)});
}

ChangedVariables SettingsModel::changed_variables(const TuningSettings& settings) const {
  const TuningSettings& today = program_.today;
  ChangedVariables changed;
  if (settings.micro_batch_size != today.micro_batch_size) {
    const double scale = ratio(settings.micro_batch_size, today.micro_batch_size);
    changed.scales.assign(report_.variable_totals(progress_)->entries.size(), 1);
    for (const EntryId id :
         effects::of(report_, {.action = Change::Action::ScaleMicroBatch}, progress_).entries)
      changed.scales[id.value] = scale;
  }
  if (settings.offloads_state != today.offloads_state) {
    const Change::Action action =
        settings.offloads_state ? Change::Action::Offload : Change::Action::KeepOnChip;
    effects::Effect effect =
        effects::of(report_, {.action = action, .role = TensorRole::OptimiserState}, progress_);
    for (std::size_t index = 0; index < effect.entries.size(); ++index)
      changed.lifetimes[effect.entries[index]] = std::move(effect.lifetimes[index]);
  }
  return changed;
}

double SettingsModel::tile_bytes_of(Bytes modelled_peak) const {
  return (static_cast<double>(modelled_peak) * peak_correction_) + overhead_bytes_;
}

}  // namespace tilescope
