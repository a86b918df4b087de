#pragma once

#include "formats/profile/profile.hpp"
#include "storage/table_pages.hpp"

// Long tables, read from their pages wherever those are plainly right, and otherwise by SQLite.
namespace tilescope::formats::profile {

/// The pages of a table, for `columns` as Reader::select takes them. Empty where SQLite has to read
/// it: in a remote file, and if one of them is not declared as a whole number, a text or a blob.
/// With `rowid`, also unless that column is the table's rowid.
std::optional<storage::TablePages> pages_of(Reader& reader, std::string_view table,
                                            const std::vector<std::string_view>& columns,
                                            std::string_view rowid = {});

/// The rows whose `key` is in [first, end). By default they are all.
struct KeyRange {
  std::string_view key = "rowid";
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t end = std::numeric_limits<std::int64_t>::max();

  /// As SQL.
  [[nodiscard]] std::string condition() const;
};

/// Goes through `rows` in order. Where `from_page` refuses one, or the pages cannot be read,
/// `by_sqlite` gets the next few.
void read_by_turns(std::optional<storage::TablePages>& pages, KeyRange rows,
                   const storage::TablePages::VisitPage& from_page,
                   const std::function<void(const KeyRange&)>& by_sqlite);

/// A row from a page, with the accessors of a Query. They throw Unusual where that would fail, or
/// would convert a value.
class PlainRow {
 public:
  class Unusual : public std::exception {};

  explicit PlainRow(const storage::TableRow& row) : row_(row) {}

  [[nodiscard]] bool is_null(int column) const { return value(column) == storage::TableRow::null; }
  [[nodiscard]] std::int64_t integer(int column) const {
    const std::int64_t number = value(column);
    if (number < 0 || number > largest_value) throw Unusual();
    return number;
  }
  [[nodiscard]] std::int64_t any_integer(int column) const { return integer(column); }
  [[nodiscard]] std::uint32_t index(
      int column, std::size_t count = std::numeric_limits<std::uint32_t>::max()) const {
    const std::int64_t number = value(column);
    if (number < 0 || static_cast<std::size_t>(number) >= count) throw Unusual();
    return static_cast<std::uint32_t>(number);
  }
  template <typename IdType>
  [[nodiscard]] std::optional<IdType> optional_id(int column) const {
    return is_null(column) ? std::nullopt : std::optional(IdType{index(column)});
  }
  [[nodiscard]] std::string_view view(int column) const;
  [[nodiscard]] Values varints(int column) const;

 private:
  [[nodiscard]] std::int64_t value(int column) const {
    return row_[static_cast<std::size_t>(column)];
  }

  storage::TableRow row_;
};

/// Calls `visit` with a PlainRow or a Query for each of `rows`, in order. It must read all that it
/// needs of a row before it changes anything, since it gets an unusual row again, as a Query.
template <typename Visit>
void for_each_row(Reader& reader, std::string_view table,
                  const std::vector<std::string_view>& columns, const KeyRange& rows, Visit visit) {
  std::optional<storage::TablePages> pages = pages_of(reader, table, columns, rows.key);
  std::uint32_t visited = 0;
  const auto from_page = [&](const storage::TableRow& row) {
    if (++visited % 65'536 == 0) reader.progress().throw_if_cancelled();
    try {
      visit(PlainRow(row));
    } catch (const PlainRow::Unusual&) {
      return false;
    }
    return true;
  };
  read_by_turns(pages, rows, storage::row_by_row(from_page), [&](const KeyRange& some) {
    const std::string tail = "WHERE " + some.condition() + " ORDER BY " + std::string(some.key);
    for (Query row = reader.select(table, columns, tail); row.next();) visit(row);
  });
}

}  // namespace tilescope::formats::profile
