#include "formats/profile/plain_table.hpp"

#include <fmt/core.h>

#include <utility>

#include "storage/page_prefetcher.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats::profile {
namespace {

using storage::RecordLayouts;
using storage::TablePages;

/// Where each column is in a row, for those whose values SQLite gives as they are stored. Empty for
/// a table with generated columns.
std::map<std::string, int, std::less<>> plain_columns(Reader& reader, const std::string& table) {
  // A key that has an index of its own is not the rowid.
  bool key_is_rowid = true;
  for (Query row = reader.query(fmt::format("PRAGMA index_list({})", table), table, {});
       row.next();) {
    if (row.view(3) == "pk") key_is_rowid = false;
  }
  std::map<std::string, int, std::less<>> positions;
  for (Query row = reader.query(fmt::format("PRAGMA table_xinfo({})", table), table,
                                {"cid", "name", "type", "notnull", "dflt_value", "pk", "hidden"});
       row.next();) {
    if (row.integer(6) != 0) return {};
    const std::string type = lower_case(row.view(2));
    if (type != "integer" && type != "text" && type != "blob") continue;
    const bool is_rowid = key_is_rowid && row.integer(5) != 0;
    positions[row.text(1)] =
        is_rowid ? RecordLayouts::rowid_column : static_cast<int>(row.index(0));
  }
  if (!reader.has(table, "rowid")) positions["rowid"] = RecordLayouts::rowid_column;
  return positions;
}

}  // namespace

std::optional<TablePages> pages_of(Reader& reader, std::string_view table,
                                   const std::vector<std::string_view>& columns,
                                   std::string_view rowid) {
  // For a remote file the network is the limit, and its pages are fetched ahead for SQLite.
  if (dynamic_cast<const storage::Prefetching*>(reader.profile().file.get()) != nullptr)
    return std::nullopt;
  const auto known = plain_columns(reader, std::string(table));
  if (const auto key = known.find(rowid);
      !rowid.empty() && (key == known.end() || key->second != RecordLayouts::rowid_column))
    return std::nullopt;
  std::vector<int> positions;
  for (std::string_view name : columns) {
    const bool is_optional = name.ends_with('?');
    if (is_optional) name.remove_suffix(1);
    const auto found = known.find(name);
    if (found == known.end() && (!is_optional || reader.has(table, name))) return std::nullopt;
    positions.push_back(found == known.end() ? RecordLayouts::absent_column : found->second);
  }
  Query root = reader.query(
      fmt::format("SELECT rootpage FROM sqlite_master WHERE type = 'table' AND name = '{}'", table),
      "sqlite_master", {"rootpage"});
  if (!root.next()) return std::nullopt;
  return TablePages(*reader.profile().file, root.index(0), std::move(positions));
}

std::string KeyRange::condition() const {
  std::string text = "1";
  if (first != KeyRange().first) text += fmt::format(" AND {} >= {}", key, first);
  if (end != KeyRange().end) text += fmt::format(" AND {} < {}", key, end);
  return text;
}

void read_by_turns(std::optional<TablePages>& pages, KeyRange rows,
                   const TablePages::VisitPage& from_page,
                   const std::function<void(const KeyRange&)>& by_sqlite) {
  constexpr std::int64_t shortest_turn = 64;
  if (!pages || rows.end <= 0) {
    by_sqlite(rows);
    return;
  }
  if (rows.first < 0) by_sqlite({rows.key, std::exchange(rows.first, 0), 0});
  for (std::int64_t turn = shortest_turn; rows.first < rows.end;) {
    const std::int64_t stop = pages->scan(rows.first, rows.end, from_page);
    if (stop == rows.end) return;
    // Where unusual rows are many, SQLite gets ever longer turns, and at last all the rest.
    turn = stop - rows.first > turn ? shortest_turn : turn * 2;
    rows.first = turn > largest_value ? rows.end : stop + std::min(turn, rows.end - stop);
    by_sqlite({rows.key, stop, rows.first});
  }
}

std::string_view PlainRow::view(int column) const {
  if (is_null(column)) return {};
  const std::optional<std::string_view> bytes = row_.bytes(static_cast<std::size_t>(column));
  if (!bytes) throw Unusual();
  return *bytes;
}

Values PlainRow::varints(int column) const {
  try {
    return decode_varints(view(column));
  } catch (const BlobError&) {
    throw Unusual();
  }
}

}  // namespace tilescope::formats::profile
