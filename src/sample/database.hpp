#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "tilescope/core/ids.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace tilescope::sample {

using Values = std::vector<std::int64_t>;

struct Blob {
  std::string bytes;
};

Blob varints(std::span<const std::int64_t> values);
Blob run_lengths(std::span<const std::int64_t> values);

/// One value of a row. It borrows text and blobs.
class Field {
 public:
  Field(std::nullopt_t /*null*/) {}
  template <std::integral Integer>
  Field(Integer value) : value_(static_cast<std::int64_t>(value)) {}
  Field(double value) : value_(value) {}
  template <typename Tag>
  Field(Id<Tag> id) : value_(std::int64_t{id.value}) {}
  template <std::convertible_to<std::string_view> Text>
  Field(const Text& text) : value_(std::string_view(text)) {}
  Field(const Blob& blob) : value_(&blob) {}
  template <typename T>
  Field(const std::optional<T>& value) : Field(value ? Field(*value) : Field(std::nullopt)) {}

  void bind(sqlite3_stmt* statement, int parameter) const;

 private:
  std::variant<std::monostate, std::int64_t, double, std::string_view, const Blob*> value_;
};

/// A new database, filled in one transaction. Failures throw std::runtime_error.
class Database {
 public:
  explicit Database(const std::filesystem::path& path);

  void execute(const std::string& sql);
  /// A value for each of the table's columns. The statement is cached by the literal's address.
  void insert(const char* table, std::initializer_list<Field> row);
  void finish() { execute("COMMIT"); }

 private:
  void check(bool succeeded) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> inserts_;
};

}  // namespace tilescope::sample
