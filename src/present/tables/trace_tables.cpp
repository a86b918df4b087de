#include "present/tables/trace_tables.hpp"

#include <fmt/core.h>

#include "analysis/trace/trace_pictures.hpp"
#include "present/facts/program_facts.hpp"
#include "present/insights/insights.hpp"
#include "present/sentences/titles.hpp"
#include "present/tables/columns.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {

Table step_table(const std::shared_ptr<const Timeline>& timeline, std::vector<ExecutedId> steps,
                 const Part<ThreadBalances>& balances) {
  const auto figure = [&timeline](auto member) {
    return [timeline, member](ExecutedId id) {
      return std::invoke(member, step_figures(*timeline->trace, id));
    };
  };
  const auto type = [timeline](ExecutedId id) {
    const Trace& trace = *timeline->trace;
    return trace.strings[trace.steps[id.value].type];
  };
  const auto run = [timeline](ExecutedId id) {
    const std::vector<Trace::Run>& runs = timeline->trace->runs;
    return std::ranges::upper_bound(runs, id, {}, &Trace::Run::end) - runs.begin();
  };
  const auto thread_balance = [balances](ExecutedId id) {
    return balances && balances->contains(id) ? Cell(balances->at(id)) : Cell();
  };
  return TableOf(std::move(steps))
      .add("step", "Step", Unit::Id, std::identity())
      .add("type", "Type", Unit::Text, type)
      .add("name", "Name", Unit::Text,
           [timeline](ExecutedId id) { return timeline->trace->label(id); })
      .add("cycles", "Cycles", Unit::Count, figure(&StepFigures::cycles))
      .add("active_tiles", "Active tiles", Unit::Count, figure(&StepFigures::active_tiles))
      .add("tile_balance", "Tile balance", Unit::Fraction, figure(&StepFigures::tile_balance))
      .add("active_tile_balance", "Balance of active tiles", Unit::Fraction,
           figure(&StepFigures::active_tile_balance))
      .add("end", "End", Unit::Count,
           [timeline](ExecutedId id) { return timeline->time_of(id).to; })
      .add("program", "Program", Unit::Id,
           [timeline](ExecutedId id) { return timeline->trace->steps[id.value].program; })
      .add("run", "Run", Unit::Id, run)
      .add("start", "Start", Unit::Count,
           [timeline](ExecutedId id) { return timeline->start_of(id); })
      .add("ipus", "IPUs", Unit::List,
           [timeline](ExecutedId id) { return id_list_text(active_ipus(*timeline->trace, id)); })
      .add("thread_balance", "Thread balance", Unit::Fraction, thread_balance)
      .table();
}

Table step_tile_table(const Trace& trace, ExecutedId id) {
  const std::vector<Cycles> cycles = cycles_by_tile(trace, id);
  std::vector<TileId> tiles = first_ids<TileId>(cycles.size());
  std::erase_if(
      tiles, [&](TileId tile) { return !trace.is_profiled({tile.value / trace.tiles_per_ipu}); });
  return TableOf(std::move(tiles))
      .add("tile", "Tile", Unit::Id, std::identity())
      .add("cycles", "Cycles", Unit::Count, tile_cells(cycles))
      .table();
}

Table run_table(const Timeline& timeline) {
  struct Row {
    std::size_t number = 0;
    std::string name;
    Cycles cycles = 0;
    Cycles device_cycles = 0;
    Cell seconds;
    Cell elapsed;
  };
  const Trace& trace = *timeline.trace;
  std::vector<Row> rows;
  for (const CycleRange& time : timeline.run_times()) {
    const Trace::Run& run = trace.runs[rows.size()];
    Row row{rows.size(), run.name, time.length(), timeline.waits.outside(time)};
    if (trace.clock_hz)
      row.seconds = format_seconds(static_cast<double>(time.length()) /
                                   run.measured_clock_hz.value_or(*trace.clock_hz));
    const std::optional<double> elapsed = run.elapsed_seconds();
    if (elapsed && !trace.instrumentation.simulated) row.elapsed = format_seconds(*elapsed);
    rows.push_back(std::move(row));
  }
  return TableOf(std::move(rows))
      .add("run", "Run", Unit::Id, &Row::number)
      .add("name", "Name", Unit::Text, [](const Row& row) { return missing_if_empty(row.name); })
      .add("device_cycles", "Device cycles", Unit::Count, &Row::device_cycles)
      .add("cycles", "Wall cycles", Unit::Count, &Row::cycles)
      .add("seconds", fmt::format("Wall time ({})", to_string(trace.timing())), Unit::Count,
           &Row::seconds)
      .add("elapsed", "Really elapsed", Unit::Count, &Row::elapsed)
      .table();
}

Table transfer_table(std::vector<IpuTransfers> transfers, std::optional<double> clock_hz) {
  using Row = IpuTransfers;
  return TableOf(std::move(transfers))
      .add("ipu", "IPU", Unit::Id, &Row::ipu)
      .add_shown("kind", "Kind", Unit::Text, [](const Row& row) { return title_of(row.kind); })
      .add_data("kind", Unit::Text, [](const Row& row) { return to_string(row.kind); })
      .add("bytes_in", "In", Unit::Size, &Row::bytes_in)
      .add("bytes_out", "Out", Unit::Size, &Row::bytes_out)
      .add("cycles", "Cycles", Unit::Count, &Row::cycles)
      .add("bytes_per_second", "Bytes per second", Unit::Rate,
           [clock_hz](const Row& row) { return row.bytes_per_second(clock_hz); })
      .table();
}

Table ipu_cause_table(const PoplarReport& report, const std::vector<ExecutedId>& steps,
                      const Progress& progress) {
  struct Row {
    IpuId ipu;
    Ledger ledger;

    [[nodiscard]] Cycles cycles_of(Cause cause) const {
      return ledger.by_cause.at(static_cast<std::size_t>(cause));
    }
  };
  const Trace& trace = *report.trace(progress);
  trace.require_steps();
  std::vector<Row> rows;
  for (IpuId ipu; ipu.value < trace.ipus; ++ipu.value) {
    if (!trace.is_profiled(ipu)) continue;
    const LedgerQuery totals_only{.steps = steps, .group_depth = 1, .most_of_each_cause = 0};
    rows.push_back({ipu, make_ledger(trace, *charges_of_ipu(report, ipu, progress), totals_only)});
  }
  TableOf table(std::move(rows));
  table.add("ipu", "IPU", Unit::Id, &Row::ipu)
      .add("device_cycles", "Device cycles", Unit::Count,
           [](const Row& row) { return row.ledger.device_cycles(); });
  for (const Cause cause : causes_in_order) {
    const std::string key(to_string(cause));
    const auto cycles = [cause](const Row& row) { return row.cycles_of(cause); };
    table.add_data(key, Unit::Count, cycles);
    if (cause == Cause::HostWait || total_of(table.rows(), cycles) == 0) continue;
    table.add_shown(key + "_share", std::string(title_of(cause)), Unit::Fraction,
                    [cause](const Row& row) {
                      return ratio(row.cycles_of(cause), row.ledger.device_cycles());
                    });
  }
  return table.table();
}

Table ledger_table(const std::shared_ptr<const Ledger>& ledger, bool device_only) {
  using Entry = Ledger::Entry;
  TableOf table(ledger, ledger->entries);
  table.add("name", "Step", Unit::Text, &Entry::name)
      .add_shown("cause", "Cause", Unit::Text,
                 [](const Entry& entry) { return title_of(entry.cause); })
      .add_data("cause", Unit::Text, [](const Entry& entry) { return to_string(entry.cause); })
      .add("cycles", "Cycles", Unit::Count, &Entry::cycles);
  if (device_only) {
    table.add_shown("of_device_time", "Of device time", Unit::Fraction,
                    [whole = ledger->device_cycles()](const Entry& entry) {
                      return entry.cause == Cause::HostWait ? Cell()
                                                            : Cell(ratio(entry.cycles, whole));
                    });
  } else {
    table.add_shown(
        "of_wall_time", "Of wall time", Unit::Fraction,
        [whole = ledger->cycles](const Entry& entry) { return ratio(entry.cycles, whole); });
  }
  return table.add("executions", "Executions", Unit::Count, &Entry::executions)
      .order_data({"cause", "cycles", "executions", "name"})
      .table();
}

}  // namespace tilescope
