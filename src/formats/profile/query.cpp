#include "formats/profile/query.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "tilescope/core/part.hpp"

namespace tilescope::formats::profile {

Query::Query(storage::SqliteConnection& connection, const std::string& sql, Origin origin)
    : connection_(&connection), origin_(std::move(origin)), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection.handle(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK)
    fail_in_sqlite();
  statement_.reset(statement);
}

bool Query::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail_in_sqlite();
  return status == SQLITE_ROW;
}

Query& Query::bind(std::initializer_list<std::int64_t> values) {
  sqlite3_reset(statement_.get());
  int parameter = 0;
  for (const std::int64_t value : values) sqlite3_bind_int64(statement_.get(), ++parameter, value);
  return *this;
}

bool Query::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

std::int64_t Query::integer(int column, std::int64_t least, std::int64_t most) const {
  sqlite3_value* cell = sqlite3_column_value(statement_.get(), column);
  const int type = sqlite3_value_type(cell);
  if (type != SQLITE_INTEGER)
    fail(column,
         type == SQLITE_NULL ? "has a missing value" : "has a value that is not a whole number");
  const std::int64_t value = sqlite3_value_int64(cell);
  if (value < least || value > most)
    fail(column, fmt::format("holds {}, which is outside {} to {}", value, least, most));
  return value;
}

double Query::fraction(int column) const {
  constexpr double rounding = 1e-5;
  const int type = sqlite3_column_type(statement_.get(), column);
  const double value = sqlite3_column_double(statement_.get(), column);
  if ((type != SQLITE_FLOAT && type != SQLITE_INTEGER) || value < 0 || value > 1 + rounding)
    fail(column, "has a value that is not a number from 0 to 1");
  return value;
}

std::string_view Query::view(int column) const {
  const void* bytes = sqlite3_column_type(statement_.get(), column) == SQLITE_BLOB
                          ? sqlite3_column_blob(statement_.get(), column)
                          : sqlite3_column_text(statement_.get(), column);
  if (bytes == nullptr) return {};
  return {static_cast<const char*>(bytes),
          static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

template <typename Decode>
auto Query::decode(int column, const Decode& decoder) const {
  try {
    return decoder(view(column));
  } catch (const BlobError& error) {
    fail(column, fmt::format("has a broken blob: {}", error.what()));
  }
}

Values Query::varints(int column) const {
  return decode(column, decode_varints);
}

Values Query::varints(int column, std::size_t count) const {
  return decode(column, [count](std::string_view blob) {
    Values values = decode_varints(blob);
    expect_length(values.size(), count);
    return values;
  });
}

Values Query::run_lengths(int column, std::size_t count) const {
  return decode(column, [count](std::string_view blob) {
    Values values = decode_run_lengths(blob, count);
    expect_length(values.size(), count);
    return values;
  });
}

Values Query::run_lengths_up_to(int column, std::size_t most) const {
  return decode(column, [most](std::string_view blob) { return decode_run_lengths(blob, most); });
}

std::span<const CycleLists::Run> Query::runs(int column, std::size_t count) const {
  return decode(column,
                [this, count](std::string_view blob) { return run_decoder_.decode(blob, count); });
}

Values Query::running_sums(int column, std::size_t most) const {
  return decode(column, [most](std::string_view blob) {
    Values values = decode_run_lengths(blob, most);
    std::int64_t sum = 0;
    for (std::int64_t& value : values) {
      value = sum += value;
      if (sum > largest_value) throw BlobError("a number is too large");
    }
    return values;
  });
}

std::int64_t Query::run_length_sum(int column, std::size_t count, TileRange tiles) const {
  return decode(column, [&](std::string_view blob) {
    return sum_run_lengths(blob, count, tiles.first.value, tiles.end.value);
  });
}

void Query::fail(int column, std::string_view problem) const {
  throw_unreadable(origin_.file,
                   fmt::format("{}.{} {}", origin_.table,
                               origin_.columns.at(static_cast<std::size_t>(column)), problem));
}

void Query::fail_in_sqlite() const {
  connection_->rethrow_interruption();
  if (sqlite3_errcode(connection_->handle()) == SQLITE_NOMEM) throw std::bad_alloc();
  throw_unreadable(origin_.file,
                   fmt::format("is damaged: table {} cannot be read ({})", origin_.table,
                               sqlite3_errstr(sqlite3_errcode(connection_->handle()))));
}

}  // namespace tilescope::formats::profile
