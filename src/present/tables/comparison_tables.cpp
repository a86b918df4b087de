#include "tilescope/present/comparison_tables.hpp"

#include <fmt/core.h>
#include <algorithm>
#include "tilescope/core/table_of.hpp"
#include "tilescope/present/insights.hpp"

namespace tilescope {
namespace {

Table difference_columns(TableOf<Difference::Row> table, bool cycles) {
  using Row = Difference::Row;
  Unit unit = Unit::Size;
  if (cycles) {
    unit = Unit::Count;
    table.add("delta", "Change (cycles)", Unit::CountDifference, &Row::delta);
  } else {
    table.add("delta", "Change", Unit::SizeDifference, &Row::delta);
  }
  table.add("a", "A", unit, [](const Row& row) { return row.a ? Cell(row.a->value) : Cell(); })
      .add("b", "B", unit, [](const Row& row) { return row.b ? Cell(row.b->value) : Cell(); })
      .add("status", "Status", Unit::Text, [](const Row& row) { return to_string(row.status()); })
      .add("kind", "Kind", Unit::Text, [](const Row& row) { return row.item().kind; })
      .add("name", "Name", Unit::Text, [](const Row& row) { return row.item().name; })
      .add_data("name_in_a", Unit::Text,
                [](const Row& row) { return row.a ? Cell(row.a->name) : Cell(); });
  const auto is_renamed = [](const Row& row) {
    return row.a && row.b && row.a->name != row.b->name;
  };
  if (std::ranges::any_of(table.rows(), is_renamed))
    table.add_shown("name_in_a", "Name in A, if another", Unit::Text,
                    [is_renamed](const Row& row) { return is_renamed(row) ? row.a->name : ""; });
  return table.order_data({"name", "kind", "status", "a", "b", "delta", "name_in_a"}).table();
}

}  // namespace

Table difference_table(const std::shared_ptr<const Difference>& difference, bool changed_only) {
  Table table =
      difference_columns(TableOf(difference, difference->rows), counts_cycles(difference->section));
  // The changed rows come first.
  if (changed_only)
    table.row_count = static_cast<std::size_t>(
        std::ranges::count_if(difference->rows, &Difference::Row::changed));
  return table;
}

Table changed_row_table(const Comparison& comparison) {
  struct Row {
    Section section;
    std::shared_ptr<const Table> table;
    std::size_t position;
  };
  std::vector<Row> rows;
  for (const auto& difference : comparison.differences) {
    const auto table = std::make_shared<const Table>(difference_table(difference, true));
    for (std::size_t position = 0; position < table->row_count; ++position)
      rows.push_back({difference->section, table, position});
  }
  TableOf table(std::move(rows));
  table.add_data("section", Unit::Text, [](const Row& row) { return to_string(row.section); });
  // Every section has the same data columns.
  const std::vector<Column> columns =
      difference_table(std::make_shared<const Difference>(), true).data_columns;
  for (std::size_t i = 0; i < columns.size(); ++i)
    table.add_data(columns[i].key, columns[i].unit,
                   [i](const Row& row) { return row.table->data_columns[i].cell(row.position); });
  return table.table();
}

Table group_change_table(Grouping grouping, std::vector<GroupChange> changes) {
  std::erase_if(changes, [](const GroupChange& change) { return change.a == change.b; });
  const auto name = [](const GroupChange& change) -> std::string {
    if (change.kind == GroupChange::Kind::Group) return change.name;
    return change.kind == GroupChange::Kind::HostWait ? "(waiting for the host)"
                                                      : "(the rest, and rounding)";
  };
  TableOf table(std::move(changes));
  if (grouping == Grouping::Roles) {
    table.add("role", "Role", Unit::Text, name)
        .add("bytes_delta", "Change", Unit::SizeDifference, &GroupChange::delta);
  } else {
    const bool by_type = grouping == Grouping::Types;
    table.add(by_type ? "type" : "layer", by_type ? "Type" : "Layer", Unit::Text, name)
        .add("cycles_delta", "Change (cycles)", Unit::CountDifference, &GroupChange::delta);
  }
  return table.add("a", "A", Unit::Count, &GroupChange::a)
      .add("b", "B", Unit::Count, &GroupChange::b)
      .table();
}

Table totals_table(const Totals& a, const Totals& b) {
  struct Row {
    std::string name;
    Cell a, b, delta, share;
  };
  std::vector<Row> rows;
  for (const ChangedOption& parameter : changed_stated_parameters(a, b))
    rows.push_back(
        {parameter.name, parameter.a.value_or("(unset)"), parameter.b.value_or("(unset)"), {}, {}});
  for (const ChangedOption& option : changed_options(a, b))
    rows.push_back({"Option " + option.name,
                    option.a.value_or("(default)"),
                    option.b.value_or("(default)"),
                    {},
                    {}});
  const auto add_pair = [&](const char* name, const std::function<Cell(const Totals&)>& get) {
    if (get(a) != Cell() || get(b) != Cell()) rows.push_back({name, get(a), get(b), {}, {}});
  };
  const auto add_figures = [&](const std::string& name, std::optional<std::int64_t> of_a,
                               std::optional<std::int64_t> of_b) {
    if (!of_a && !of_b) return;
    Row& row = rows.emplace_back(Row{name, to_cell(of_a), to_cell(of_b), {}, {}});
    if (!of_a || !of_b) return;
    const std::int64_t delta = *of_b - *of_a;
    row.delta = delta;
    if (*of_a > 0)
      row.share = fmt::format("{}{:.2f}%", delta > 0 ? "+" : "",
                              100 * static_cast<double>(delta) / static_cast<double>(*of_a));
  };
  const auto add = [&](const char* name, std::optional<std::int64_t> Totals::*member) {
    add_figures(name, a.*member, b.*member);
  };
  add_pair("Fits", [](const Totals& side) { return side.fits() ? Cell(*side.fits()) : Cell(); });
  add("Fullest tile, bytes with gaps", &Totals::worst_tile_bytes);
  add_pair("The fullest tile", [](const Totals& side) {
    return side.worst_tile_bytes ? Cell("tile " + std::to_string(side.worst_tile.value)) : Cell();
  });
  add("All tiles, bytes with gaps", &Totals::total_bytes);
  // With cycles on one side only, that side is paired with itself for its figures.
  for (const RunPair& pair : pair_runs(a.cycles ? a : b, b.cycles ? b : a)) {
    const auto add_cycles = [&](const char* name, Cycles RunPair::Side::*member) {
      add_figures(name + (pair.name.empty() ? "" : " of " + pair.name),
                  a.cycles ? std::optional(pair.a.*member) : std::nullopt,
                  b.cycles ? std::optional(pair.b.*member) : std::nullopt);
    };
    add_cycles("Device cycles per run", &RunPair::Side::device_cycles);
    if (pair.name.empty()) add_cycles("Wall cycles per run", &RunPair::Side::cycles);
  }
  add_pair("Runs", [](const Totals& side) { return to_cell(side.runs); });
  add_pair("Target",
           [](const Totals& side) { return side.target.empty() ? Cell() : Cell(side.target); });
  add_pair("IPUs", [](const Totals& side) { return to_cell(side.ipus); });
  add_pair("Tiles", [](const Totals& side) { return to_cell(side.tiles); });
  add_pair("Bytes per tile", [](const Totals& side) { return to_cell(side.bytes_per_tile); });
  return TableOf(std::move(rows))
      .add("name", "Figure", Unit::Text, &Row::name)
      .add("a", "A", Unit::Count, &Row::a)
      .add("b", "B", Unit::Count, &Row::b)
      .add("delta", "Change", Unit::CountDifference, &Row::delta)
      .add("relative", "Relative", Unit::Count, &Row::share)
      .table();
}

Table regression_table(const Check& check) {
  using Regression = Check::Regression;
  return TableOf(check.regressions)
      .add("what", "Figure", Unit::Text, &Regression::what)
      .add("before", "Before", Unit::Count, &Regression::before)
      .add("after", "After", Unit::Count, &Regression::after)
      .add("message", "Regression", Unit::Text, &Regression::message)
      .table();
}

Table regression_cause_table(const Check::Regression& regression) {
  return difference_columns(TableOf(regression.causes), regression.what == "device_cycles");
}

}  // namespace tilescope
