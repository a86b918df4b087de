#include "tilescope/present/trace_tables.hpp"

#include "present/shares.hpp"
#include "present/tables/columns.hpp"
#include "tilescope/present/insights.hpp"
#include "tilescope/present/program_facts.hpp"
#include "tilescope/present/titles.hpp"

namespace tilescope {

Table step_table(const std::shared_ptr<const Timeline>& timeline) {
  const auto figure = [&timeline](auto member) {
    return [timeline, member](ExecutedId id) {
      return std::invoke(member, step_figures(*timeline->trace, id));
    };
  };
  const auto type = [timeline](ExecutedId id) {
    const Trace& trace = *timeline->trace;
    return trace.strings[trace.steps[id.value].type];
  };
  return TableOf(first_ids<ExecutedId>(timeline->trace->steps.size()))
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
      .table();
}

Table block_table(const Trace& trace) {
  using Block = Trace::Block;
  return TableOf(trace.blocks)
      .add("tile", "Tile", Unit::Id, &Block::tile)
      .add("name", "Block", Unit::Text, &Block::name)
      .add("start", "Start", Unit::Count, &Block::from)
      .add("cycles", "Cycles", Unit::Count,
           [](const Block& block) { return block.to - block.from; })
      .add("end", "End", Unit::Count, &Block::to)
      .table();
}

Table ledger_table(const Ledger& ledger, bool device_only) {
  return shared_ledger_table(std::make_shared<const Ledger>(ledger), device_only);
}

Table shared_ledger_table(const std::shared_ptr<const Ledger>& ledger, bool device_only) {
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
