#include <algorithm>

#include "tilescope/analysis/operations.hpp"
#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/table_of.hpp"

namespace tilescope {
namespace {

template <Measure Which>
std::int64_t measure(const Costs& costs) {
  return costs[Which];
}

std::int64_t rank_of(const CostItem& item, ItemListing listing) {
  switch (listing) {
    case ItemListing::Variables:
      return item.costs.variable_bytes();
    case ItemListing::Code:
      return item.costs.code_bytes();
    case ItemListing::ByCycles:
      return std::max(item.costs[Measure::MeasuredCycles],
                      item.costs[Measure::ComputeCycles] + item.costs[Measure::TransferCycles]);
    case ItemListing::ByFlops:
      return item.costs[Measure::Flops];
    default:
      return item.program ? 1 : 0;
  }
}

}  // namespace

std::span<const CostColumn> cost_columns() {
  static const std::vector<CostColumn> columns{
      {"Total", "bytes", Unit::Size, [](const Costs& costs) { return costs.bytes(); },
       &Coverage::bytes},
      {"Variables", "variable_bytes", Unit::Size,
       [](const Costs& costs) { return costs.variable_bytes(); }, &Coverage::bytes},
      {"Code", "code_bytes", Unit::Size, [](const Costs& costs) { return costs.code_bytes(); },
       &Coverage::bytes},
      {"Cycles (measured)", "cycles", Unit::Count, measure<Measure::MeasuredCycles>,
       &Coverage::measured_cycles},
      {"Compute cycles (est.)", "estimated_compute_cycles", Unit::Count,
       measure<Measure::ComputeCycles>, &Coverage::compute_cycles},
      {"Exchange cycles (est.)", "estimated_exchange_cycles", Unit::Count,
       measure<Measure::TransferCycles>, &Coverage::transfer_cycles},
      {"FLOPs (est.)", "estimated_flops", Unit::Count, measure<Measure::Flops>, &Coverage::flops},
  };
  return columns;
}

Table operation_table(const std::shared_ptr<const Operations>& operations) {
  Table table{operations->rows.size(), {}};
  const auto add = [&](const std::string& title, Unit unit,
                       const std::function<Cell(const Operation&)>& cell) {
    table.columns.push_back(
        {title, unit, [operations, cell](std::size_t row) { return cell(operations->rows[row]); }});
  };
  add("Operation", Unit::Text, &Operation::name);
  add("Source", Unit::Text,
      [](const Operation& row) { return row.source ? Cell(short_text(*row.source)) : Cell(); });
  const Coverage coverage = operations->attribution->coverage;
  for (const CostColumn& column : cost_columns()) {
    if (coverage.*column.covered)
      add(column.title, column.unit,
          [&column](const Operation& row) { return column.get(row.costs); });
  }
  add("Type", Unit::Text, &Operation::type);
  return table;
}

std::vector<CostItem> list_items(const Attribution& attribution,
                                 std::span<const std::uint32_t> items, ItemListing listing) {
  const Coverage& coverage = attribution.coverage;
  if (!coverage.bytes) throw_not_captured({}, "This needs a profile");
  if (listing == ItemListing::ByFlops && !coverage.flops) {
    throw_not_captured(
        {}, "The profile has no FLOP estimates",
        "Capture the report with the engine option profiler.includeFlopEstimates set to true.");
  }
  if (listing == ItemListing::ByCycles && !coverage.compute_cycles && !coverage.transfer_cycles &&
      !coverage.measured_cycles) {
    throw_not_captured(
        {}, "The profile has no cycle estimates",
        "Capture the report with the engine option profiler.includeCycleEstimates set to true.");
  }
  std::vector<CostItem> listed;
  for (const std::uint32_t position : items) {
    if (rank_of(attribution.items.at(position), listing) > 0)
      listed.push_back(attribution.items[position]);
  }
  std::ranges::stable_sort(listed, {}, [listing](const CostItem& item) {
    return std::pair(-rank_of(item, listing), item.program);
  });
  return listed;
}

Table item_table(std::vector<CostItem> items, ItemListing listing, const Coverage& coverage) {
  TableOf table(std::move(items));
  const auto add = [&](const CostColumn& column) {
    table.add(column.title, column.unit,
              [column, coverage](const CostItem& item) { return column.of(item.costs, coverage); });
  };
  if (listing == ItemListing::Variables) {
    return table
        .add("Variable", Unit::Text,
             [](const CostItem& item) {
               return item.program ? "vertices of " + item.name : item.name;
             })
        .add("Size", Unit::Size, [](const CostItem& item) { return item.costs.variable_bytes(); })
        .add("Category", Unit::Text,
             [](const CostItem& item) { return item.program ? "vertex state" : item.kind; })
        .table();
  }
  table.add("Program", Unit::Text, &CostItem::name).add("Type", Unit::Text, &CostItem::kind);
  if (listing == ItemListing::Code) {
    add({"Control code", {}, Unit::Size, measure<Measure::ControlCode>, &Coverage::bytes});
    add({"Exchange code", {}, Unit::Size, measure<Measure::ExchangeCode>, &Coverage::bytes});
  }
  for (const CostColumn& column : cost_columns()) {
    const bool is_flops = column.covered == &Coverage::flops;
    if (column.unit == Unit::Count &&
        listing == (is_flops ? ItemListing::ByFlops : ItemListing::ByCycles))
      add(column);
  }
  return table.add("Id", Unit::Id, &CostItem::program).table();
}

SeriesSet bytes_series(const std::vector<Costs>& rows) {
  SeriesSet set{{{"Variables"}, {"Code"}}};
  for (const Costs& costs : rows) {
    set.series[0].values.push_back(std::max<Bytes>(costs.variable_bytes(), 0));
    set.series[1].values.push_back(std::max<Bytes>(costs.code_bytes(), 0));
  }
  return set;
}

}  // namespace tilescope
