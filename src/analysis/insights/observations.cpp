#include <algorithm>

#include "analysis/insights/remedies.hpp"
#include "analysis/what_if/replay.hpp"
#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "report/sigmastar/sigmastar_report.hpp"
#include "report/store/store.hpp"
#include "tilescope/analysis/memory/fit.hpp"

namespace tilescope {
namespace {

struct Rule {
  rules::Found (*apply)(rules::Investigation&);
  Depth depth;
};

constexpr auto poplar_rules = std::to_array<Rule>({{rules::fit, Depth::Quick},
                                                   {rules::gaps, Depth::Quick},
                                                   {rules::memory_regions, Depth::Quick},
                                                   {rules::uneven_mapping, Depth::Complete},
                                                   {rules::always_live, Depth::Quick},
                                                   {rules::rearrangements, Depth::Quick},
                                                   {rules::messages, Depth::Quick},
                                                   {rules::vertex_state, Depth::Complete},
                                                   {rules::vertex_code, Depth::Complete},
                                                   {rules::exchange_code, Depth::Complete},
                                                   {rules::profiling, Depth::Complete},
                                                   {rules::ledger, Depth::Complete},
                                                   {rules::operation_type, Depth::Complete},
                                                   {rules::idle_stages, Depth::Complete}});
using RuleRun = std::function<rules::Found()>;

/// Throws Unavailable when none of them can be applied.
Observations apply_rules(const std::vector<RuleRun>& all) {
  Observations observations;
  bool applied = false;
  for (const RuleRun& rule : all) {
    const auto found = Part<rules::Found>::from(rule);
    if (found) {
      observations.found.insert(observations.found.end(), found->begin(), found->end());
      applied = true;
    } else if (!has(observations.unchecked, found.absence().message(), &Absence::message)) {
      observations.unchecked.push_back(found.absence());
    }
  }
  if (!applied) {
    const auto damage =
        std::ranges::find(observations.unchecked, Absence::Kind::Unreadable, &Absence::kind);
    throw Unavailable(damage != observations.unchecked.end() ? *damage
                                                             : observations.unchecked.at(0));
  }
  std::ranges::stable_sort(observations.found, {}, [](const Observation& observation) {
    return std::pair(observation.severity, -observation.share);
  });
  return observations;
}

Observations observe_sigmastar(const SigmaStarReport& report, const Progress& progress) {
  const ReportFiles& files = report.files();
  std::vector<RuleRun> all;
  const auto add = [&](auto... rule) {
    (all.emplace_back([&, rule] { return rule(report, progress); }), ...);
  };
  // A log that cannot be read does not keep its model from being looked at, if that was named.
  if (!files.asks_about_model()) report.layer_log(progress).require();
  if (files.has_log())
    add(rules::transfer_bound_layers, rules::slow_layers, rules::convolution_throughput);
  if (files.is_share_table) {
    add(rules::largest_share);
  } else if (!files.has_log() || report.model(progress)) {
    add(rules::model_operators_by_trait, rules::variable_buffer);
  }
  Observations observations = apply_rules(all);
  if (const Part<LayerLog>& log = report.layer_log(progress); log && log->defect)
    observations.unchecked.push_back(*log->defect);
  return observations;
}

void describe_run(const Part<Trace>& trace, Observations& observations) {
  if (!trace) return;
  if (trace->defect) observations.unchecked.push_back(*trace->defect);
  observations.run = {
      trace->timing(), trace->clock_hz,
      trace->timing() == Timing::Estimated || trace->instrumentation.external_exchange == false};
}

Observations observe_program(const PoplarReport& report, Depth depth, const Progress& progress) {
  rules::Investigation known(report, depth, progress);
  // Without a profile, nothing is quick, and nothing is slow.
  const bool quick = depth == Depth::Quick && report.target();
  std::vector<RuleRun> all;
  for (const Rule& rule : poplar_rules) {
    if (!quick || rule.depth == Depth::Quick) all.emplace_back([&] { return rule.apply(known); });
  }
  Observations observations = apply_rules(all);
  observations.complete = !quick;
  if (!quick) describe_run(known.trace(), observations);
  observations.setup = known.setup();
  remedies::prescribe(known, observations.found);
  return observations;
}

/// For what a plan needs, since the remedies of a program that does not fit may include one.
PoplarReport::Load if_too_full(PoplarReport::Load load) {
  return [load = std::move(load)](const PoplarReport& report, const Progress& progress) {
    if (!check_fit(*report.target(), *report.tile_memory(progress)).fits()) load(report, progress);
  };
}

void default_layer_cycles(const PoplarReport& report, const Progress& progress) {
  layer_cycles(report, {}, progress);
}

void load_cycles_ahead(const PoplarReport& report, const Progress& progress) {
  // Both need the trace, so a copy of the report holds it until they are done.
  report.load_together({PoplarReport(report).held(&PoplarReport::trace), rules::cycles_by_type_of,
                        if_too_full(default_layer_cycles)},
                       progress);
}

Observations observe_completely(const PoplarReport& report, const Progress& progress) {
  // All that needs the variables' pieces comes first, so that the trace can then have their room.
  report.load_together(
      {live_peaks_of, &PoplarReport::debug_contexts, entry_purposes, rules::top_of_ledger,
       if_too_full(model_operations), &PoplarReport::program_costs},
      progress);
  Observations observations;
  // The rules mostly keep one core busy. The first index is always this thread's.
  for_each_in_parallel(2, {}, progress, [&](std::size_t worker, std::size_t index) {
    if (index == 0) observations = observe_program(report, Depth::Complete, progress);
    if (index == 1 && worker != 0) load_cycles_ahead(report, Progress(progress.stop_token()));
  });
  return observations;
}

}  // namespace

Observations observe(const Report& report, Depth depth, const Progress& progress) {
  if (report.kind() == ReportKind::SigmaStar)
    return observe_sigmastar(report.sigmastar(), progress);
  if (depth == Depth::Quick) return observe_program(report.poplar(), depth, progress);
  return report.store().index().get("observations", progress,
                                    [&] { return observe_completely(report.poplar(), progress); });
}

}  // namespace tilescope
