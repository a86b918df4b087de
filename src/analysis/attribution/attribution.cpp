#include "analysis/attribution/attribution.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/attribution/sources.hpp"
#include "analysis/liveness/liveness.hpp"
#include "analysis/memory/categories.hpp"
#include "analysis/trace/run_groups.hpp"
#include "analysis/trace/timeline.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

Measure measure_of(std::string_view category) {
  switch (group_of(category)) {
    case CategoryGroup::Code:
      return category == "controlCode" ? Measure::ControlCode : Measure::VertexCode;
    case CategoryGroup::ExchangeCode:
      return Measure::ExchangeCode;
    case CategoryGroup::VertexState:
      return Measure::VertexState;
    default:
      return Measure::Variables;
  }
}

Bytes& bytes_of(BytesByPart& parts, std::string_view name, std::string_view category) {
  return parts.at(static_cast<std::size_t>(memory_part_of(name, category)));
}

/// `sign` is 1 to add the item's bytes, and -1 to take them off.
void count_item(const CostItem& item, Bytes sign, BytesByPart& parts) {
  for (const auto& [measure, part] : {std::pair(Measure::ControlCode, MemoryPart::ControlCode),
                                      {Measure::ExchangeCode, MemoryPart::Exchange},
                                      {Measure::VertexState, MemoryPart::VertexState}})
    parts.at(static_cast<std::size_t>(part)) += sign * item.costs[measure];
  if (!item.program) bytes_of(parts, item.name, item.kind) += sign * item.costs[Measure::Variables];
}

void add_items(const VariableContexts& contexts, const std::vector<LiveItem>& variables,
               Attribution& result) {
  std::vector<std::pair<ContextId, const LiveItem*>> made;
  for (const LiveItem& item : variables) {
    const auto found = item.unlowered ? contexts.find(*item.unlowered) : contexts.end();
    // Code and vertex state come through programs. A variable merged from several has no one maker.
    if (found != contexts.end() && found->second.size() == 1 &&
        measure_of(item.category) == Measure::Variables)
      made.emplace_back(found->second.front(), &item);
  }
  const auto key_of = [](const std::pair<ContextId, const LiveItem*>& one) {
    return std::tie(one.first, one.second->name, one.second->category);
  };
  std::ranges::sort(made, {}, key_of);
  for (std::size_t at = 0; at < made.size(); ++at) {
    const auto [context, variable] = made[at];
    if (at == 0 || key_of(made[at]) != key_of(made[at - 1])) {
      result.items.push_back(
          {.contexts = {context}, .name = variable->name, .kind = variable->category});
    }
    result.items.back().costs[Measure::Variables] += variable->size;
  }
}

/// Growing would hold two copies of the items at once, whereas unused room costs only addresses.
void make_room(const PoplarReport& report, Attribution& result, const Progress& progress) {
  const VariableTotals* totals = report.variable_totals(progress).get();
  const Programs* programs = report.programs(progress).get();
  if (totals == nullptr || programs == nullptr) return;
  // A program has an item of its own, and may have more for its callers.
  result.items.reserve(totals->entries.size() + (2 * programs->programs.size()));
}

void add_variables(const PoplarReport& report, Attribution& result, const Progress& progress) {
  const std::vector<LiveItem> variables = live_items(report, {}, progress);
  // A category's total has them all, but a name tells more.
  for (const LiveItem& variable : variables) {
    bytes_of(result.unclaimed, {}, variable.category) -= variable.size;
    bytes_of(result.unclaimed, variable.name, variable.category) += variable.size;
  }
  add_items(*report.variable_contexts(progress), variables, result);
}

Costs with_mean(Costs executed) {
  if (executed.executions > 0)
    executed.cycles_per_execution = per_run(executed[Measure::RunCycles], executed.executions);
  return executed;
}

/// For when the last items are the programs', in order. A function's cycles get an item for each
/// caller.
void add_steps(const PoplarReport& report, Attribution& result, const Progress& progress) {
  const Trace* trace = report.trace(progress).get();
  if (trace == nullptr) return;
  const Programs& programs = *report.programs(progress);
  const std::size_t first_program = result.items.size() - programs.programs.size();
  const auto flops = Part<std::shared_ptr<const std::vector<double>>>::from(
      [&] { return program_flops(report, progress); });
  const std::uint32_t replica_ipus = ipus_per_replica(report, *trace);
  result.peak_rate = peak_rate_of(report, progress);
  std::vector<Costs> by_program(programs.programs.size());
  std::map<std::pair<CallId, ProgramId>, Costs> by_call;
  for (ExecutedId id; id.value < trace->steps.size(); ++id.value) {
    const Trace::Step& step = trace->steps[id.value];
    if (!step.program || is_sync(step.kind)) continue;
    result.coverage.run_cycles = true;
    result.coverage.executions = true;
    const CallId call = trace->call_of(id);
    Costs& executed =
        call.value == 0 ? by_program[step.program->value] : by_call[{call, *step.program}];
    executed[Measure::RunCycles] += step_figures(*trace, id).cycles;
    ++executed.executions;
    if (flops) executed.executed_flops += (**flops)[step.program->value];
    for (const Trace::Slice& slice : trace->slices_of(id))
      executed.ipus.set(slice.ipu.value % replica_ipus % executed.ipus.size());
  }
  const DebugContexts* contexts = by_call.empty() ? nullptr : report.debug_contexts(progress).get();
  for (const auto& [key, executed] : by_call) {
    const auto [call, program] = key;
    CostItem item = result.items[first_program + program.value];
    const ContextId in_body = item.contexts[item.contexts[0].value != 0 ? 0 : 1];
    if (contexts != nullptr)
      item.callers = caller_contexts(*contexts, programs, *trace, call, in_body);
    item.costs = with_mean(executed);
    if (item.callers[1].value == 0) {
      Costs& whole = by_program[program.value];
      const std::int64_t executions = whole.executions + executed.executions;
      whole += executed;
      whole.executions = executions;
    } else {
      result.items.push_back(std::move(item));
    }
  }
  for (std::size_t program = 0; program < by_program.size(); ++program)
    result.items[first_program + program].costs += with_mean(by_program[program]);
}

void add_programs(const PoplarReport& report, Attribution& result, const Progress& progress) {
  const Programs& programs = *report.programs(progress);
  const ProgramCosts& costs = *report.program_costs(progress);
  std::vector<bool> counted(costs.compute_sets.size());
  Coverage& coverage = result.coverage;
  for (ProgramId id; id.value < programs.programs.size(); ++id.value) {
    const Program& program = programs[id];
    const ProgramCosts::OfProgram& own = costs.programs[id.value];
    CostItem item{
        {program.context.value_or(ContextId())}, id, program.compute_set, programs.label(id),
        std::string(programs.type(id)),          {}};
    item.costs[Measure::ControlCode] = own.control_code;
    item.costs[Measure::ExchangeCode] = own.exchange_code;
    item.costs[Measure::TransferCycles] = own.transfer_cycles.value_or(0);
    coverage.transfer_cycles = coverage.transfer_cycles || own.transfer_cycles;
    if (const ProgramCosts::OfComputeSet* set = costs.find(program.compute_set)) {
      item.contexts = {set->context.value_or(ContextId()), item.contexts[0]};
      const auto position = static_cast<std::size_t>(set - costs.compute_sets.data());
      // Its state is on the tiles once, however many programs run it.
      item.costs[Measure::VertexState] = counted[position] ? 0 : set->vertex_state;
      counted[position] = true;
      item.costs[Measure::ComputeCycles] = set->cycles.value_or(0);
      item.costs[Measure::Flops] = set->flops.value_or(0);
      item.costs[Measure::RunCycles] = set->run_cycles.value_or(0);
      coverage.run_cycles = coverage.run_cycles || set->run_cycles;
      coverage.compute_cycles = coverage.compute_cycles || set->cycles;
      coverage.flops = coverage.flops || set->flops;
    }
    result.items.push_back(std::move(item));
  }
  if (coverage.run_cycles) {
    result.warnings.emplace_back(
        "The profile has no steps, so the run's cycles are those of one execution of each compute "
        "set, without exchanges.");
  }
  add_steps(report, result, progress);
}

void note_if_unreadable(const Absence& absence, Coverage& coverage) {
  if (absence.kind == Absence::Kind::Unreadable && !coverage.unreadable)
    coverage.unreadable = absence;
}

Attribution attribute(const PoplarReport& report, const Progress& progress) {
  Attribution result;
  try {
    for (const CategoryMemory& category : *report.category_memory(progress)) {
      const Bytes bytes = total_of(category.total);
      result.total[measure_of(category.name)] += bytes;
      bytes_of(result.unclaimed, {}, category.name) += bytes;
    }
  } catch (const Unavailable& error) {
    result = {.warnings = {error.what()}};
    note_if_unreadable(error.absence(), result.coverage);
    return result;
  }
  result.coverage.bytes = true;
  if (const Part<Timing>& timing = report.timing(progress)) result.coverage.timing = *timing;
  // The totals come first, since the pass that makes them would take the trace's room.
  report.load_together({&PoplarReport::variable_totals, report.held(&PoplarReport::trace),
                        &PoplarReport::program_costs},
                       progress);
  make_room(report, result, progress);
  for (const auto add : {add_variables, add_programs}) {
    try {
      add(report, result, progress);
    } catch (const Unavailable& error) {
      if (add == add_programs) note_if_unreadable(error.absence(), result.coverage);
      result.warnings.push_back(std::string(error.what()) +
                                (add == add_variables ? " Variables" : " Programs") +
                                " are left unattributed.");
    }
  }
  if (const Part<Trace>& trace = report.trace(progress); !trace)
    note_if_unreadable(trace.absence(), result.coverage);
  Costs attributed;
  for (const CostItem& item : result.items) {
    attributed += item.costs;
    count_item(item, -1, result.unclaimed);
  }
  for (const Measure measure :
       {Measure::ComputeCycles, Measure::TransferCycles, Measure::Flops, Measure::RunCycles})
    result.total[measure] = attributed[measure];
  result.total.executions = attributed.executions;
  result.total.cycles_per_execution = attributed.cycles_per_execution;
  if (std::ranges::min(remainder_of(result.total, attributed).values) < 0) {
    result.warnings.emplace_back(
        "Programs and variables account for more bytes than the profile's categories have, so the "
        "unattributed bytes are partly negative.");
  }
  return result;
}

}  // namespace

Costs& Costs::operator+=(const Costs& other) {
  std::ranges::transform(values, other.values, values.begin(), std::plus());
  executions = std::max(executions, other.executions);
  cycles_per_execution += other.cycles_per_execution;
  executed_flops += other.executed_flops;
  ipus |= other.ipus;
  return *this;
}

Costs remainder_of(const Costs& total, const Costs& part) {
  Costs rest;
  std::ranges::transform(total.values, part.values, rest.values.begin(), std::minus());
  rest.cycles_per_execution = total.cycles_per_execution - part.cycles_per_execution;
  return rest;
}

std::shared_ptr<const Attribution> attribute_costs(const PoplarReport& report,
                                                   const Progress& progress) {
  return indexed<StoreEntry::Lifetime::Large>(report, "attribution", progress, attribute);
}

std::shared_ptr<const Attribution> attribute_peak(const PoplarReport& report, TileId tile,
                                                  const Progress& progress) {
  const TilePeak peak = tile_peak(report, tile, progress);
  Attribution result{.coverage = {.bytes = true}, .peak_of = tile};
  for (const LiveVariable& variable : peak.live) {
    result.total[measure_of(variable.category)] += variable.size;
    bytes_of(result.unclaimed, variable.name, variable.category) += variable.size;
  }
  add_items(*report.variable_contexts(progress), {peak.live.begin(), peak.live.end()}, result);
  for (const CostItem& item : result.items) count_item(item, -1, result.unclaimed);
  return std::make_shared<const Attribution>(std::move(result));
}

std::vector<UnattributedPart> unattributed_parts(const Attribution& attribution,
                                                 std::span<const std::uint32_t> items) {
  BytesByPart bytes = attribution.unclaimed;
  for (const std::uint32_t position : items) count_item(attribution.items.at(position), 1, bytes);
  std::vector<UnattributedPart> parts;
  for (std::size_t part = 0; part < bytes.size(); ++part) {
    if (bytes.at(part) != 0) parts.push_back({static_cast<MemoryPart>(part), bytes.at(part)});
  }
  std::ranges::stable_sort(parts, std::greater(), &UnattributedPart::bytes);
  return parts;
}

}  // namespace tilescope
