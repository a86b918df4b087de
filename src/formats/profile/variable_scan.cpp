#include "formats/profile/variable_scan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "storage/page_prefetcher.hpp"
#include "storage/table_pages.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats::profile {
namespace {

using storage::TablePages;

/// Where each column is in a row of vars_info, for those that hold whole numbers. Empty if the
/// table is not declared as Poplar declares it.
std::map<std::string, int, std::less<>> integer_columns(Reader& reader) {
  std::map<std::string, int, std::less<>> positions;
  for (Query row = reader.query("PRAGMA table_xinfo(vars_info)", "vars_info",
                                {"cid", "name", "type", "notnull", "dflt_value", "pk", "hidden"});
       row.next();) {
    const bool is_key = row.integer(5) != 0;
    const bool is_integer = lower_case(row.view(2)) == "integer";
    if (row.integer(6) != 0 || is_key != (row.view(1) == "var_id") || (is_key && !is_integer))
      return {};
    if (is_integer)
      positions[row.text(1)] = is_key ? TablePages::rowid_column : static_cast<int>(row.index(0));
  }
  // A key that has an index of its own is not the rowid.
  for (Query row = reader.query("PRAGMA index_list(vars_info)", "vars_info", {}); row.next();) {
    if (row.view(3) == "pk") return {};
  }
  return positions;
}

/// For `columns`, and then the bit set.
std::optional<TablePages> pages_of_variables(Reader& reader,
                                             std::vector<std::string_view> columns) {
  // For a remote file the network is the limit, and its pages are fetched ahead for SQLite.
  if (dynamic_cast<const storage::Prefetching*>(reader.profile().file.get()) != nullptr)
    return std::nullopt;
  const auto known = integer_columns(reader);
  std::vector<int> positions;
  columns.emplace_back("bitset");
  for (std::string_view name : columns) {
    const bool is_optional = name.ends_with('?');
    if (is_optional) name.remove_suffix(1);
    const auto found = known.find(name);
    if (found == known.end() && (!is_optional || reader.has("vars_info", name)))
      return std::nullopt;
    positions.push_back(found == known.end() ? TablePages::absent_column : found->second);
  }
  Query root =
      reader.query("SELECT rootpage FROM sqlite_master WHERE type = 'table' AND name = 'vars_info'",
                   "sqlite_master", {"rootpage"});
  if (!root.next()) return std::nullopt;
  return TablePages(*reader.profile().file, root.index(0), std::move(positions));
}

}  // namespace

void scan_allocated_variables(Reader& reader, const std::vector<std::string_view>& columns,
                              std::int64_t first, std::int64_t end,
                              const std::function<void(const std::int64_t*)>& visit) {
  static_assert(TablePages::null == Reader::null);
  constexpr std::int64_t shortest_stretch = 64;
  std::vector<std::int64_t> least;
  least.reserve(columns.size());
  for (const std::string_view name : columns)
    least.push_back(name.ends_with('?') ? Reader::null : 0);
  const TablePages::Visit visit_if_plain = [&least, &visit](const std::int64_t* row) {
    const std::int64_t bits = row[least.size()];
    if (bits < 0 || bits % 2 == 0) return bits >= 0;
    for (std::size_t i = 0; i < least.size(); ++i) {
      if (row[i] < least[i] || row[i] >= std::numeric_limits<std::uint32_t>::max()) return false;
    }
    visit(row);
    return true;
  };
  std::optional<TablePages> pages = pages_of_variables(reader, columns);
  for (std::int64_t stretch = shortest_stretch; first < end;) {
    const std::int64_t stop = pages ? pages->scan(first, end, visit_if_plain) : first;
    if (stop == end) return;
    // Where unusual rows are many, SQLite gets ever longer stretches.
    stretch = stop - first > stretch ? shortest_stretch : std::min(stretch * 2, largest_value);
    first = pages ? stop + std::min(stretch, end - stop) : end;
    reader.scan("vars_info", columns,
                fmt::format("WHERE var_id >= {} AND var_id < {} AND bitset & 1", stop, first),
                visit);
  }
}

}  // namespace tilescope::formats::profile
