#include "analysis/insights/remedies.hpp"

#include <algorithm>

#include "core/ranges.hpp"

namespace tilescope::remedies {
namespace {

/// Whether it would count for less if each step had more work.
bool gains_from_larger_batch(Investigation& known, const Observation& observation) {
  const auto* figures = std::get_if<figures::LedgerCause>(&observation.figures);
  if (figures == nullptr || !observation.place.executed) return false;
  if (figures->cause == Cause::OtherSync) return true;
  // A product sends its weights to its tiles once for each micro batch, however small that is.
  if (figures->cause == Cause::Exchange) return figures->is_mostly_in_library();
  return figures->cause == Cause::SlowerTiles && !observation.cited.empty() &&
         known.trace()->steps[observation.place.executed->value].kind == StepKind::Compute;
}

std::optional<Bytes> saved_by_smaller_batch(Investigation& known, const std::vector<Remedy>& list) {
  for (const Remedy& remedy : list) {
    if (remedy.kind == Kind::SmallerMicroBatch) {
      const std::optional<Remedy::Trial> trial = known.trial_of(remedy.changes);
      if (trial) return trial->tile_before - trial->tile_after;
    }
    if (const std::optional<Bytes> saved = saved_by_smaller_batch(known, remedy.parts))
      return saved;
  }
  return std::nullopt;
}

/// Where one type of operation has a finding, the longest step need not repeat its remedies.
void leave_compute_to_its_type(std::vector<Observation>& observations) {
  const bool type_has_remedies =
      std::ranges::any_of(observations, [](const Observation& observation) {
        return std::holds_alternative<figures::CostliestType>(observation.figures) &&
               !observation.remedies.empty();
      });
  for (Observation& observation : observations) {
    const auto* figures = std::get_if<figures::LedgerCause>(&observation.figures);
    if (type_has_remedies && figures != nullptr && figures->cause == Cause::Compute)
      observation.remedies.clear();
  }
}

/// A report is told to change its batch one way at most. `wanting` would gain from a larger one.
void settle_micro_batch(Investigation& known, std::vector<Observation>& observations,
                        const std::vector<Observation*>& wanting) {
  Observation* of_fit = nullptr;
  for (Observation& observation : observations) {
    if (std::holds_alternative<figures::Capacity>(observation.figures)) of_fit = &observation;
  }
  const Cycles cycles = total_of(wanting, &Observation::at_stake);
  if (of_fit != nullptr && !known.fit().fits()) {
    const std::optional<Bytes> saved = saved_by_smaller_batch(known, of_fit->remedies);
    if (saved && !wanting.empty()) of_fit->tradeoff = {true, *saved, cycles};
    return;
  }
  std::optional<Remedy::Trial> doubled;
  if (of_fit != nullptr)
    doubled = known.trial_of({{.action = Change::Action::ScaleMicroBatch, .scale = 2}});
  // If nothing grows, then nothing is known to depend on the batch.
  if (doubled && doubled->saves == 0) doubled.reset();
  // Fewer micro batches may cost a pipeline more in filling and draining than larger ones gain.
  if (doubled && doubled->added_cycles && doubled->added_cycles->value >= 0) return;
  if (doubled && doubled->verdict != WhatIf::Verdict::LikelyFits) {
    if (!wanting.empty()) wanting.front()->tradeoff = {false, doubled->peak_after.value, cycles};
    return;
  }
  if (doubled) {
    std::get<figures::Capacity>(of_fit->figures).peak_with_twice_the_batch =
        doubled->peak_after.value;
  } else if (of_fit != nullptr && known.tight()) {
    return;
  }
  for (Observation* observation : wanting)
    observation->remedies.push_back({.kind = Kind::LargerMicroBatch, .trial = doubled});
}

void add_remedies(Investigation& known, Observation& observation) {
  known.focus_on(observation.stake == Observation::Stake::TileBytes ? observation.tile
                                                                    : std::nullopt);
  const auto found = Part<std::vector<Remedy>>::from([&] {
    if (observation.stake == Observation::Stake::RunCycles) return for_time(known, observation);
    if (observation.severity == Observation::Severity::Critical) return for_overflow(known);
    return for_memory(known, observation);
  });
  if (found) observation.remedies = *found;
  std::erase_if(observation.remedies,
                [&](const Remedy& remedy) { return !remedy.tuned && !known.can(remedy.kind); });
}

}  // namespace

void prescribe(Investigation& known, std::vector<Observation>& observations) {
  // All that needs the trace comes first, so that the trials for memory can have its room.
  std::vector<Observation*> wanting_larger_batch;
  for (Observation& observation : observations) {
    if (gains_from_larger_batch(known, observation)) wanting_larger_batch.push_back(&observation);
    if (observation.stake == Observation::Stake::RunCycles) add_remedies(known, observation);
  }
  for (Observation& observation : observations) {
    if (observation.stake != Observation::Stake::RunCycles) add_remedies(known, observation);
  }
  known.focus_on(std::nullopt);
  leave_compute_to_its_type(observations);
  settle_micro_batch(known, observations, wanting_larger_batch);
}

std::optional<SplitPlan> planned_split(Investigation& known, std::optional<std::uint32_t> ipus) {
  const auto plan =
      Part<SplitPlan>::from([&] { return plan_split(known.report, {}, ipus, known.progress); });
  return plan ? std::optional(*plan) : std::nullopt;
}

bool add_if_it_saves(Investigation& known, Remedy remedy, std::vector<Remedy>& list) {
  if (remedy.changes.empty() || !known.can(remedy.kind)) return false;
  remedy.trial = known.trial_of(remedy.changes);
  if (remedy.trial && remedy.trial->saves <= 0) return false;
  list.push_back(std::move(remedy));
  return true;
}

void rank(std::vector<Remedy>& list) {
  std::ranges::stable_sort(list, std::greater(), [](const Remedy& remedy) {
    return std::pair(remedy.trial ? remedy.trial->saves : 0, remedy.cause_bytes);
  });
}

}  // namespace tilescope::remedies
