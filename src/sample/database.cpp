#include "sample/database.hpp"

#include <sqlite3.h>

#include <stdexcept>

namespace tilescope::sample {
namespace {

void put_varint(std::string& bytes, std::uint64_t value) {
  unsigned shift = 0;
  while (shift < 63 && (value >> (shift + 7)) != 0) shift += 7;
  for (; shift > 0; shift -= 7) bytes += static_cast<char>((value >> shift) & 0x7fU);
  bytes += static_cast<char>((value & 0x7fU) | 0x80U);
}

}  // namespace

Blob varints(std::span<const std::int64_t> values) {
  Blob blob;
  for (const std::int64_t value : values) put_varint(blob.bytes, static_cast<std::uint64_t>(value));
  return blob;
}

Blob run_lengths(std::span<const std::int64_t> values) {
  Blob blob;
  while (!values.empty()) {
    std::size_t count = 1;
    while (count < values.size() && values[count] == values[0]) ++count;
    const bool literal = count == 1;
    while (literal && count < values.size() &&
           (count + 1 == values.size() || values[count] != values[count + 1]))
      ++count;
    put_varint(blob.bytes, (2 * count) + (literal ? 1 : 0));
    blob.bytes += varints(values.first(literal ? count : 1)).bytes;
    values = values.subspan(count);
  }
  return blob;
}

void Field::bind(sqlite3_stmt* statement, int parameter) const {
  if (const auto* integer = std::get_if<std::int64_t>(&value_)) {
    sqlite3_bind_int64(statement, parameter, *integer);
  } else if (const auto* real = std::get_if<double>(&value_)) {
    sqlite3_bind_double(statement, parameter, *real);
  } else if (const auto* text = std::get_if<std::string_view>(&value_)) {
    sqlite3_bind_text64(statement, parameter, text->data(), text->size(), nullptr, SQLITE_UTF8);
  } else if (const auto* blob = std::get_if<const Blob*>(&value_)) {
    sqlite3_bind_blob64(statement, parameter, (*blob)->bytes.data(), (*blob)->bytes.size(),
                        nullptr);
  } else {
    sqlite3_bind_null(statement, parameter);
  }
}

// An absolute path cannot be taken for a "file:" URI.
Database::Database(const std::filesystem::path& path)
    : path_(std::filesystem::absolute(path).string()), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(path_.c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  check(status == SQLITE_OK);
  execute("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
}

void Database::check(bool succeeded) const {
  if (!succeeded) throw std::runtime_error(path_ + ": " + sqlite3_errmsg(handle_.get()));
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
}

void Database::insert(const char* table, std::initializer_list<Field> row) {
  auto found = inserts_.find(table);
  if (found == inserts_.end()) {
    std::string sql = std::string("INSERT INTO ") + table + " VALUES (?";
    for (std::size_t i = 1; i < row.size(); ++i) sql += ",?";
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), (sql + ")").c_str(), -1, &statement, nullptr) ==
          SQLITE_OK);
    found = inserts_.try_emplace(table, statement, sqlite3_finalize).first;
  }
  int parameter = 0;
  for (const Field& field : row) field.bind(found->second.get(), ++parameter);
  check(sqlite3_step(found->second.get()) == SQLITE_DONE);
  sqlite3_reset(found->second.get());
}

}  // namespace tilescope::sample
