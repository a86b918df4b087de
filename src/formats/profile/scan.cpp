// Reader::scan. SQLite hands the rows to an aggregate function, which takes about half the time of
// stepping through them and asking for each column.

#include <fmt/core.h>
#include <sqlite3.h>

#include "formats/profile/profile.hpp"

namespace tilescope::formats::profile {
namespace {

struct Scan {
  const std::string& path;
  std::string_view table;
  const std::vector<std::string_view>& columns;
  const std::function<void(const std::int64_t*)>& visit;
  std::vector<std::int64_t> row;
  std::exception_ptr failure;

  void take(sqlite3_value** cells) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const int type = sqlite3_value_type(cells[i]);
      row[i] = type == SQLITE_INTEGER ? sqlite3_value_int64(cells[i]) : Reader::null;
      if (row[i] < 0 || row[i] >= std::numeric_limits<std::uint32_t>::max()) [[unlikely]]
        check(i, type);
    }
    visit(row.data());
  }

  void check(std::size_t column, int type) const {
    std::string_view name = columns[column];
    if (name.ends_with('?') && type == SQLITE_NULL) return;
    if (name.ends_with("bytes") && row[column] >= 0 && row[column] <= largest_value) return;
    name.remove_suffix(name.ends_with('?') ? 1 : 0);
    const char* otherwise =
        type == SQLITE_NULL ? "has a missing value" : "has a value that is not a whole number";
    throw_unreadable(path,
                     fmt::format("{}.{} {}", table, name,
                                 type == SQLITE_INTEGER
                                     ? fmt::format("holds {}, which is out of range", row[column])
                                     : otherwise));
  }
};

void take_row(sqlite3_context* context, int /*count*/, sqlite3_value** cells) {
  Scan& scan = *static_cast<Scan*>(sqlite3_user_data(context));
  try {
    scan.take(cells);
  } catch (...) {
    scan.failure = std::current_exception();
    sqlite3_result_error_code(context, SQLITE_ABORT);
  }
}

}  // namespace

void Reader::scan(std::string_view table, const std::vector<std::string_view>& columns,
                  std::string_view tail, const std::function<void(const std::int64_t*)>& visit) {
  Scan scan{path(), table, columns, visit, std::vector<std::int64_t>(columns.size()), nullptr};
  sqlite3_create_function(connection_.handle(), "take_row", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                          &scan, nullptr, take_row, [](sqlite3_context*) {});
  try {
    select(table, columns, tail, "take_row").next();
  } catch (const Unavailable&) {
    if (scan.failure) std::rethrow_exception(scan.failure);
    throw;
  }
}

}  // namespace tilescope::formats::profile
