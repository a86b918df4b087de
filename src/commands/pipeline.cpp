#include "present/sentences/pipeline.hpp"

#include <sstream>

#include "commands/request.hpp"
#include "commands/shared_options.hpp"
#include "core/ranges.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::commands {
namespace {

struct PlanOptions {
  LayerPatternOption layers;
  std::optional<std::uint32_t> ipus;
  Split split;

  void declare(OptionList& options) {
    layers.declare(options);
    options.number("ipus", ipus, "The IPUs of a replica; by default today's");
    options.add({.name = "split",
                 .value_name = "N,N,…",
                 .description = "Also predict this split: the layers on each IPU",
                 .set =
                     [this](const std::string& text) {
                       std::istringstream counts(text);
                       for (std::string count; std::getline(counts, count, ',');)
                         split.push_back(parse_whole_number(count, 1, OptionList::largest_number));
                     },
                 .excludes = {"ipus"}});
  }
};

Json ranges_json(const SplitPlan& plan, const SplitPrediction& prediction) {
  Json json{{"recomputation", to_string(prediction.checkpointing.way)},
            {"fits", or_null(prediction.fits)}};
  set_ranged(json, "device_cycles", plan.cycles_of(prediction));
  set_ranged(json, "peak_tile_bytes", plan.peak_of(prediction));
  return json;
}

Json split_json(const SplitPlan& plan, const SplitPrediction& prediction, Result& result) {
  const Column layers =
      nested_column("layers", [costs = plan.costs, stages = prediction.stages](std::size_t row) {
        return each_of(
            std::span(costs->layers).subspan(stages[row].first_layer, stages[row].layer_count),
            &LayerCost::name);
      });
  Json json = ranges_json(plan, prediction);
  json["split"] = prediction.split();
  json["needed_micro_batches"] = or_null(prediction.needed_micro_batches);
  json["stages"] = result.list(with_column(split_table(*plan.costs, prediction), layers));
  return json;
}

std::string split_section(const char* title, const LayerCosts& costs,
                          const SplitPrediction& prediction) {
  std::string text = std::string("\n") + title;
  if (prediction.device_cycles)
    text += ", " + format_count(*prediction.device_cycles, "cycle") + " a run";
  return text + ":\n" + to_text(data_of(split_table(costs, prediction)));
}

Result pipeline(Request& request, const LayerPatternOption& options) {
  const PoplarReport report = request.poplar();
  Pipeline stages = describe_pipeline(report, options.layer_pattern, request.progress);
  const Table table = stage_table(stages);
  Result result{.rows_key = "stages",
                .rows = data_of(table),
                .heading = pipeline_verdict(stages) + "\n" + printable(pipeline_note(stages)) +
                           "\n\n" + to_text(table),
                .heading_only = true};
  result.nested_columns = {
      nested_column("layers", [all = stages.stages](std::size_t row) { return all[row].layers; })};
  result.fields = {
      {"from_marks", stages.from_marks},          {"replicas", stages.replicas},
      {"timing", timing_json(stages.timing)},     {"device_cycles", or_null(stages.device_cycles)},
      {"slowest_stage", or_null(stages.slowest)}, {"stages", nullptr}};
  if (stages.no_run && request.format != Format::Text)
    result.warnings.push_back(stages.no_run->message());
  return result;
}

Result plan(Request& request, const PlanOptions& options) {
  const PoplarReport report = request.poplar();
  std::optional<std::uint32_t> ipus = options.ipus;
  if (!options.split.empty()) ipus = options.split.size();
  const SplitPlan planned =
      plan_split(report, options.layers.layer_pattern, ipus, request.progress);
  const LayerCosts& costs = *planned.costs;
  std::optional<SplitPrediction> chosen;
  if (!options.split.empty()) {
    if (total_of(options.split) != std::ssize(costs.layers))
      throw UsageError("--split must add up to the model's " +
                       format_count(std::ssize(costs.layers), "layer") + ".");
    chosen = planned.predict(options.split);
  }

  std::vector<std::string> code;
  if (planned.best) code = split_code(costs, *planned.best);
  const bool has_better = planned.best && !planned.current_is_best;
  const std::string verdict =
      (has_better ? split_text(*planned.best) + " " : "") + plan_verdict(planned);
  Result result{.rows_key = "layers",
                .rows = data_of(layer_cost_table(planned.costs)),
                .heading = verdict + "\n" + basis_text(costs) + "\n" +
                           split_section("Current", costs, planned.current),
                .heading_only = true,
                .warnings = costs.warnings};
  if (has_better) {
    result.heading += split_section("Best", costs, *planned.best) + "\n";
    for (const std::string& line : code) result.heading += line + "\n";
  }
  if (chosen)
    result.heading +=
        split_section("This split", costs, *chosen) + prediction_text(planned, *chosen) + "\n";
  if (!planned.alternatives.empty()) result.heading += "\n" + alternatives_text(planned) + "\n";
  Json alternatives = Json::array();
  for (const SplitPrediction& other : planned.alternatives)
    alternatives.push_back(ranges_json(planned, other));
  result.fields = {
      {"verdict", verdict},
      {"ipus", planned.ipus},
      {"basis", basis_key(costs)},
      {"timing", timing_json(costs.timing)},
      {"micro_batches",
       costs.basis == LayerCosts::Basis::MemoryOnly ? Json() : Json(costs.micro_batches)},
      {"budget_bytes", costs.budget},
      {"current", split_json(planned, planned.current, result)},
      {"best", planned.best ? split_json(planned, *planned.best, result) : Json()},
      {"chosen", chosen ? split_json(planned, *chosen, result) : Json()},
      {"current_is_best", planned.current_is_best},
      {"gain_cycles", or_null(planned.gain_cycles())},
      {"fewest_ipus", or_null(planned.fewest_ipus)},
      {"code", code},
      {"alternatives", alternatives}};
  return result;
}

}  // namespace

Command pipeline_command() {
  return define(
      {.name = "pipeline", .description = "The pipeline's stages, and which is the slowest"},
      pipeline);
}

Command plan_command() {
  return define(
      {.name = "plan", .description = "The fastest split of the layers over IPUs that fits"}, plan);
}

}  // namespace tilescope::commands
