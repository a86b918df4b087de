// Which types of operation a run's cycles go to.

#include <algorithm>
#include <cmath>

#include "analysis/attribution/model_operations.hpp"
#include "analysis/attribution/step_names.hpp"
#include "analysis/insights/rules.hpp"
#include "analysis/trace/throughput.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::rules {
namespace {

/// What a step's name says, which is worked out once for each name.
struct StepNaming {
  bool is_in_library = false;
  /// Without debug contexts.
  CyclesByType::Type* type = nullptr;
};

/// PopART calls them replicatedAllReduce and so on, and XLA all-reduce.
bool names_collective(std::string_view name) {
  constexpr std::array words{"allreduce",      "all-reduce", "reducescatter",
                             "reduce-scatter", "allgather",  "all-gather"};
  return std::ranges::any_of(
      words, [name](const char* word) { return contains_ignoring_case(name, word); });
}

CyclesByType sum_cycles_by_type(const PoplarReport& report, const Progress& progress) {
  const Trace& trace = *report.trace(progress);
  const std::shared_ptr<const Charges> charges = charges_of(report, progress);
  const auto owners = Part<std::vector<std::optional<OperationId>>>::from(
      [&] { return executed_operations(report, progress); });
  const std::shared_ptr<const ModelOperations> operations =
      owners ? model_operations(report, progress) : nullptr;
  const std::uint32_t replica_ipus = ipus_per_replica(report, trace);

  CyclesByType sums;
  std::vector<std::optional<StepNaming>> namings(trace.strings.size());
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    const Trace::Step& step = trace.steps[id.value];
    if (is_sync(step.kind)) continue;
    const Charges::OfStep& charged = charges->steps[id.value];
    const std::string_view name = trace.strings[step.name];
    std::optional<StepNaming>& naming = namings[step.name.value];
    if (!naming) {
      progress.throw_if_cancelled();
      naming = {is_of_library_product(name)};
      if (!owners && !name.empty())
        naming->type = &sums.types[operation_of_step(name, trace.strings[step.type]).type];
    }
    const Cycles cycles = step_figures(trace, id).cycles;
    sums.all += cycles;
    // With one IPU in a replica, there is nowhere else to go.
    if (charged.work_cause == Cause::GlobalExchange && replica_ipus < trace.ipus &&
        (replica_ipus == 1 || names_collective(name)))
      sums.between_replicas += charged.work;
    if (is_transfer(step.kind)) continue;

    CyclesByType::Type* type = naming->type;
    if (const std::optional<OperationId> owner = owners ? (*owners)[id.value] : std::nullopt)
      type = &sums.types[(*operations)[*owner].type];
    if (type != nullptr) type->own.at(static_cast<std::size_t>(charged.work_cause)) += cycles;
    for (const auto& [cause, share] : charged.by_cause()) {
      if (type != nullptr) type->charged.at(static_cast<std::size_t>(cause)) += share;
      if (naming->is_in_library) sums.in_library.at(static_cast<std::size_t>(cause)) += share;
    }
  }
  sums.types.erase("");
  return sums;
}

}  // namespace

bool is_of_library_product(std::string_view name) {
  return name.find("/Conv_") != std::string_view::npos;
}

std::shared_ptr<const CyclesByType> cycles_by_type_of(const PoplarReport& report,
                                                      const Progress& progress) {
  return derived(report, "cycles by type", progress, sum_cycles_by_type);
}

Found operation_type(Investigation& known) {
  const auto sums = cycles_by_type_of(known.report, known.progress);
  if (sums->types.size() < 2) return {};
  const auto& [name, type] = *std::ranges::max_element(
      sums->types, {}, [](const auto& entry) { return total_of(entry.second.own); });
  const Cycles cycles = total_of(type.own);
  const Cycles device = known.timeline()->device_cycles();
  const bool is_one_ipu = known.trace()->ipus == 1;
  const Cycles whole = is_one_ipu ? device : std::max(device, sums->all);
  if (cycles * 5 < whole) return {};
  // What is at stake is its share of device time, as in the other findings.
  const Cycles at_stake = std::llround(ratio(cycles, whole) * static_cast<double>(device));
  Observation observation =
      of_cycles(figures::CostliestType{name, type.own, whole, whole == device}, at_stake, device);
  // Most of it is the work itself, and what is not has findings of its own.
  observation.severity = Observation::Severity::Note;
  observation.place.kind = Observation::Place::Kind::Operations;
  return {observation};
}

}  // namespace tilescope::rules
