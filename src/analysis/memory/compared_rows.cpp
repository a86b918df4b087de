#include "analysis/memory/compared_rows.hpp"

#include <algorithm>

#include "tilescope/core/table_of.hpp"

namespace tilescope {

std::vector<std::string> names_of(const std::vector<Scope>& scopes) {
  std::vector<std::string> names(scopes.size());
  std::ranges::transform(scopes, names.begin(), &Scope::name);
  return names;
}

Table compare(std::vector<ComparedRow> rows, const std::vector<std::string>& titles,
              const std::string& name_title, const std::string& kind_title) {
  TableOf table(std::move(rows));
  table.add(name_title, Unit::Text, &ComparedRow::name);
  if (!kind_title.empty()) table.add(kind_title, Unit::Text, &ComparedRow::kind);
  for (std::size_t i = 0; i < titles.size(); ++i)
    table.add(titles[i], Unit::Size, [i](const ComparedRow& row) { return row.sizes[i]; });
  if (titles.size() == 2)
    table.add(titles[1] + " − " + titles[0], Unit::SizeDifference,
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
                    const std::vector<std::string>& titles) {
  std::map<std::pair<std::string, std::string>, std::vector<Bytes>> sizes;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    for (const LiveItem& item : lists[i])
      sizes.try_emplace({item.name, item.category}, lists.size()).first->second[i] += item.size;
  }
  std::vector<ComparedRow> rows;
  rows.reserve(sizes.size());
  for (const auto& [key, values] : sizes)
    rows.push_back({key.first.empty() ? "(unnamed)" : key.first, key.second, values});
  return compare(ranked(std::move(rows)), titles, "Variable", "Category");
}

}  // namespace tilescope
