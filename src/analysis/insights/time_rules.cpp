// Where a run's cycles are lost.

#include <algorithm>
#include <cmath>

#include "analysis/insights/rules.hpp"
#include "analysis/trace/trace_pictures.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope::rules {
namespace {

/// It is ranked last, and puts one sample at stake, since the others may have been any length.
Observation of_sampled_waits(const Timeline& timeline, const Ledger& ledger, ExecutedId example) {
  figures::SampledHostWaits waits{.cycles = ledger.cycles - ledger.device_cycles(),
                                  .wall_cycles = ledger.cycles,
                                  .elapsed = sum_of(elapsed_times(timeline))};
  for (const CycleRange& wait : timeline.waits.ranges())
    waits.longest_cycles = std::max(waits.longest_cycles, wait.length());
  // Tiles come to the repeats of one sample at slightly different times.
  waits.repeats = std::ranges::count_if(timeline.waits.ranges(), [&](const CycleRange& wait) {
    return (waits.longest_cycles - wait.length()) * 1000 <= waits.longest_cycles;
  });
  return {.figures = waits,
          .stake = Observation::Stake::RunCycles,
          .at_stake = waits.longest_cycles,
          .place = {.kind = Observation::Place::Kind::Trace, .executed = example}};
}

figures::LedgerCause figures_of(Investigation& known, const Ledger& ledger, Cause cause) {
  const auto index = static_cast<std::size_t>(cause);
  const auto sums = cycles_by_type_of(known.report, known.progress);
  figures::LedgerCause found{cause, ledger.by_cause.at(index), ledger.cycles,
                             ledger.device_cycles()};
  found.library_cycles = std::llround(sums->in_library.at(index));
  if (cause == Cause::GlobalExchange) found.replica_cycles = std::llround(sums->between_replicas);
  for (const auto& [name, type] : sums->types) {
    const Cycles cycles = std::llround(type.charged.at(index));
    if (cause == Cause::HostWait || sums->types.size() < 2 || cycles * 4 < found.cycles ||
        cycles <= found.type_cycles)
      continue;
    found.operation_type = name;
    found.type_cycles = cycles;
  }
  return found;
}

std::optional<Observation> of_cause(Investigation& known, const Trace& trace, const Ledger& ledger,
                                    Cause cause) {
  const Cycles cycles = ledger.by_cause.at(static_cast<std::size_t>(cause));
  const Cycles whole = cause == Cause::HostWait ? ledger.cycles : ledger.device_cycles();
  const auto top = std::ranges::find(ledger.entries, cause, &Ledger::Entry::cause);
  if (top == ledger.entries.end() || cycles * 20 < whole) return std::nullopt;
  if (cause == Cause::HostWait) {
    const auto timeline = known.timeline();
    if (!is_borne_out(*timeline)) return of_sampled_waits(*timeline, ledger, top->example);
  }
  const bool useful = cause == Cause::Compute;
  Observation observation =
      of_cycles(figures_of(known, ledger, cause), useful ? top->cycles : cycles, whole);
  if (useful || cause == Cause::Profiling) observation.severity = Observation::Severity::Note;
  observation.place = {.kind = Observation::Place::Kind::Trace, .executed = top->example};
  if (cause == Cause::HostWait || (cause == Cause::SlowerTiles && !trace.has_tile_cycles()))
    return observation;
  for (auto entry = top;
       entry != ledger.entries.end() && observation.cited.size() < Observation::most_cited;
       ++entry) {
    if (entry->cause == cause) observation.cited.push_back({entry->name, entry->cycles});
  }
  observation.source = known.line_of(top->example);
  if (cause == Cause::SlowerTiles) {
    const std::vector<Cycles> by_tile = cycles_by_tile(trace, top->example);
    observation.tile =
        TileId{static_cast<std::uint32_t>(std::ranges::max_element(by_tile) - by_tile.begin())};
  }
  return observation;
}

}  // namespace

std::shared_ptr<const Ledger> top_of_ledger(const PoplarReport& report, const Progress& progress) {
  return derived(report, "top of ledger", progress,
                 [&](const PoplarReport& own, const Progress& shared) {
                   const Trace& trace = *own.trace(shared);
                   return make_ledger(trace, *charges_of(own, shared),
                                      {.most_of_each_cause = Observation::most_cited});
                 });
}

Found ledger(Investigation& known) {
  const Part<Trace> trace = known.trace();
  const std::shared_ptr<const Ledger> top = top_of_ledger(known.report, known.progress);
  Found found;
  for (std::size_t cause = 0; cause < cause_count; ++cause) {
    if (std::optional<Observation> observation =
            of_cause(known, *trace, *top, static_cast<Cause>(cause)))
      found.push_back(std::move(*observation));
  }
  return found;
}

Found idle_stages(Investigation& known) {
  const Part<Trace> run = known.trace();
  const Trace& trace = *run;
  std::vector<Cycles> work(trace.ipus);
  std::vector<std::pair<Cycles, ExecutedId>> longest_waits(trace.ipus);
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    for (const Trace::Slice& slice : trace.slices_of(id)) {
      const Cycles sum = trace.lists[slice.cycles].header().sum;
      if (!is_sync(trace.steps[id.value].kind)) work[slice.ipu.value] += sum;
      if (trace.steps[id.value].kind == StepKind::ExternalSync)
        longest_waits[slice.ipu.value] = std::max(longest_waits[slice.ipu.value], {sum, id});
    }
  }
  std::vector<IpuId> profiled;
  Cycles total = 0;
  for (IpuId ipu; ipu.value < trace.ipus; ++ipu.value) {
    work[ipu.value] /= trace.tiles_per_ipu;
    total += work[ipu.value];
    if (trace.is_profiled(ipu)) profiled.push_back(ipu);
  }
  const auto [idlest, busiest] =
      std::ranges::minmax(profiled, {}, [&](IpuId ipu) { return work[ipu.value]; });
  const Cycles least = work[idlest.value];
  const Cycles most = work[busiest.value];
  if (least * 4 >= most * 3) return {};
  const Cycles device = known.timeline()->device_cycles();
  figures::IdleStages stages{
      .idlest = {idlest, least}, .busiest = {busiest, most}, .device_cycles = device};
  for (const IpuId ipu : profiled) stages.profiled.push_back({ipu, work[ipu.value]});
  Observation observation =
      of_cycles(std::move(stages), most - (total / std::ssize(profiled)), device);
  observation.place = {.kind = Observation::Place::Kind::Trace,
                       .executed = longest_waits[idlest.value].second};
  return {observation};
}

}  // namespace tilescope::rules
