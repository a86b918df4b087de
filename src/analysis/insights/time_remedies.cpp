// The remedies for lost cycles.

#include "analysis/insights/remedies.hpp"
#include "analysis/trace/throughput.hpp"
#include "analysis/trace/transfers.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::remedies {
namespace {

/// It depends on what the slow tiles are doing.
std::vector<Kind> for_slower_tiles(const Trace& trace, ExecutedId step) {
  switch (trace.steps[step.value].kind) {
    case StepKind::Exchange:
      if (rules::is_of_library_product(trace.strings[trace.steps[step.value].name])) return {};
      return {Kind::NativeLayout};
    case StepKind::Compute: {
      const StepFigures figures = step_figures(trace, step);
      // A convolution's planner has chosen its tiles.
      if (figures.active_tiles * 2 < figures.tiles &&
          rules::is_of_library_product(trace.strings[trace.steps[step.value].name]))
        return {};
      return {figures.active_tiles * 2 < figures.tiles ? Kind::UseMoreTiles : Kind::EvenOutWork};
    }
    default:
      return {};
  }
}

std::vector<Kind> for_work(std::string_view name) {
  if (!contains_ignoring_case(name, "conv") && !contains_ignoring_case(name, "matmul")) return {};
  return {Kind::HalfPartials, Kind::MoreTemporaryMemory};
}

std::vector<Kind> for_cause(const Trace& trace, const figures::LedgerCause& figures,
                            const Observation& observation) {
  switch (figures.cause) {
    case Cause::Compute:
      return for_work(observation.cited.front().name);
    case Cause::Rearrangement:
      if (figures.is_mostly_in_library()) return {};
      return {Kind::NativeLayout};
    case Cause::Exchange:
      return {figures.is_mostly_in_library() ? Kind::MoreTemporaryMemory : Kind::NativeLayout};
    case Cause::GlobalExchange:
      if (figures.is_mostly_between_replicas()) return {Kind::AccumulateMore};
      return {Kind::SplitWhereNarrow};
    case Cause::HostTransfer:
      return {Kind::SendLess, Kind::OverlapTransfers};
    case Cause::RemoteTransfer:
      return {Kind::KeepStateOnChip, Kind::AccumulateMore};
    case Cause::HostWait:
      return {Kind::MoreIterations, Kind::Prefetch};
    case Cause::SlowerTiles:
      if (observation.cited.empty() || !observation.place.executed) return {};
      return for_slower_tiles(trace, *observation.place.executed);
    case Cause::OtherSync:
      return {Kind::MergeSteps};
    case Cause::IdleIpus:
      return {Kind::BalanceStages, Kind::AccumulateMore};
    case Cause::CodeCopy:
      return {Kind::KeepCodeOnTiles};
    default:
      return {};
  }
}

std::vector<Kind> kinds_for(const Trace& trace, const Observation& observation) {
  if (const auto* figures = std::get_if<figures::LedgerCause>(&observation.figures))
    return for_cause(trace, *figures, observation);
  if (const auto* figures = std::get_if<figures::CostliestType>(&observation.figures))
    return for_work(figures->type);
  if (std::holds_alternative<figures::SampledHostWaits>(observation.figures))
    return for_cause(trace, {Cause::HostWait}, observation);
  return {Kind::BalanceStages};
}

bool is_known_as_inference(const Investigation& known) {
  const DebugContexts* contexts = known.report.debug_contexts(known.progress).get();
  return contexts != nullptr && !contexts->passes.empty() &&
         std::ranges::none_of(contexts->passes,
                              [](const auto& entry) { return is_backward(entry.second); });
}

/// Only where there is room. TensorFlow's state is not told from other variables while it is off
/// the chip.
bool prepare_state_on_chip(Investigation& known, bool is_tight, Remedy& remedy) {
  if (known.setup().framework == Framework::TensorFlow) return !is_tight;
  remedy.changes = {{.action = Change::Action::KeepOnChip, .role = TensorRole::OptimiserState}};
  remedy.trial = known.trial_of(remedy.changes);
  return remedy.trial && remedy.trial->saves < 0 &&
         remedy.trial->verdict == WhatIf::Verdict::LikelyFits;
}

/// Adds its figures, and returns whether it applies.
bool prepare(Investigation& known, const Observation& observation, Remedy& remedy) {
  const bool is_tight = known.report.tile_memory(known.progress) && known.tight();
  const auto* cause = std::get_if<figures::LedgerCause>(&observation.figures);
  switch (remedy.kind) {
    case Kind::HalfPartials:
      return known.has_float_partials() != false;
    case Kind::MoreTemporaryMemory:
      remedy.memory_proportion = 0.8;
      remedy.ipus.resize(ipus_per_replica(known.report, *known.trace()));
      for (IpuId ipu; ipu.value < remedy.ipus.size(); ++ipu.value) remedy.ipus[ipu.value] = ipu;
      return !is_tight;
    case Kind::KeepCodeOnTiles:
      return !is_tight;
    case Kind::KeepStateOnChip:
      remedy.most_cycles_saved = observation.at_stake;
      return prepare_state_on_chip(known, is_tight, remedy);
    case Kind::Prefetch:
      // Poplar has it by default. The frameworks' lines make it deeper.
      return known.setup().framework != Framework::Poplar ||
             known.has_option("exchange.enablePrefetch", "false");
    case Kind::AccumulateMore:
      // What is done once for each update is then done half as often.
      if (cause != nullptr && cause->cause != Cause::IdleIpus)
        remedy.most_cycles_saved =
            (cause->cause == Cause::GlobalExchange ? cause->replica_cycles : cause->cycles) / 2;
      return !is_known_as_inference(known);
    case Kind::BalanceStages:
      remedy.plan = planned_split(known, std::nullopt);
      return !remedy.plan || remedy.plan->gain_cycles().value_or(0) > 0;
    case Kind::OverlapTransfers: {
      const auto timeline = known.timeline();
      remedy.most_cycles_saved = std::min(
          host_overlap(*timeline, timeline->trace->step_ids()).gain_cycles, observation.at_stake);
      return remedy.most_cycles_saved > 0;
    }
    default:
      return true;
  }
}

}  // namespace

std::vector<Remedy> for_time(Investigation& known, const Observation& observation) {
  std::vector<Remedy> list;
  const std::vector<Kind> kinds = kinds_for(*known.trace(), observation);
  for (const Kind kind : kinds) {
    if (Remedy remedy{kind}; known.can(kind) && prepare(known, observation, remedy))
      list.push_back(std::move(remedy));
  }
  return list;
}

}  // namespace tilescope::remedies
