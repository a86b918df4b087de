#include "present/tables/compared_rows.hpp"

#include <algorithm>

#include "present/tables/columns.hpp"

namespace tilescope {

ColumnHeading heading_of(Scope scope) {
  if (scope == Scope()) return {"device", scope.name()};
  return {(scope.tile() ? "tile_" : "ipu_") + std::to_string(scope.index()), scope.name()};
}

ColumnHeading heading_of(StepId step) {
  const std::string number = std::to_string(step.value);
  return {"step_" + number, "Step " + number};
}

std::vector<ColumnHeading> headings_of(const std::vector<Scope>& scopes) {
  std::vector<ColumnHeading> headings;
  headings.reserve(scopes.size());
  for (const Scope scope : scopes) headings.push_back(heading_of(scope));
  return headings;
}

Table compare(std::vector<ComparedRow> rows, const std::vector<ColumnHeading>& headings,
              const std::string& name_title, const std::string& kind_title) {
  TableOf table(std::move(rows));
  table.add("name", name_title, Unit::Text, &ComparedRow::name);
  if (!kind_title.empty()) table.add("category", kind_title, Unit::Text, &ComparedRow::kind);
  for (std::size_t i = 0; i < headings.size(); ++i)
    table.add(headings[i].key, headings[i].title, Unit::Size,
              [i](const ComparedRow& row) { return row.sizes[i]; });
  if (headings.size() == 2)
    table.add(headings[1].key + "_less_" + headings[0].key,
              headings[1].title + " − " + headings[0].title, Unit::SizeDifference,
              [](const ComparedRow& row) { return row.sizes[1] - row.sizes[0]; });
  return table.table();
}

std::vector<ComparedRow> ranked(std::vector<ComparedRow> rows) {
  std::erase_if(rows, [](const ComparedRow& row) { return std::ranges::max(row.sizes) == 0; });
  std::ranges::stable_sort(rows, std::greater(), [](const ComparedRow& row) {
    return std::pair(std::ranges::max(row.sizes) - std::ranges::min(row.sizes),
                     std::ranges::max(row.sizes));
  });
  return rows;
}

Table compare_items(const std::vector<std::vector<LiveItem>>& lists,
                    const std::vector<ColumnHeading>& headings) {
  std::map<std::pair<std::string, std::string>, std::vector<Bytes>> sizes;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    for (const LiveItem& item : lists[i])
      sizes.try_emplace({item.name, item.category}, lists.size()).first->second[i] += item.size;
  }
  std::vector<ComparedRow> rows;
  rows.reserve(sizes.size());
  for (const auto& [key, values] : sizes)
    rows.push_back({or_unnamed(key.first), key.second, values});
  Table table = compare(ranked(std::move(rows)), headings, "Variable", "Category");
  table.subject = [name = table.columns.front().cell](std::size_t row) {
    return RowSubject{RowSubject::Kind::Variable, std::get<std::string>(name(row))};
  };
  return table;
}

}  // namespace tilescope
