#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace tilescope {

/// One value of a table. The empty state is missing data, which is never shown as zero.
using Cell = std::variant<std::monostate, std::int64_t, double, bool, std::string>;

inline Cell to_cell(const std::optional<std::int64_t>& value) {
  return value ? Cell(*value) : Cell();
}

enum class Unit : std::uint8_t {
  Text,
  Id,
  Count,
  Size,
  SizeDifference,
  CountDifference,
  Address,
  Fraction,
  Microseconds
};

struct Column {
  std::string title;
  Unit unit = Unit::Text;
  std::function<Cell(std::size_t row)> cell;
};

/// Rows computed on demand. The columns own, or share, the data that they read.
struct Table {
  std::size_t row_count = 0;
  std::vector<Column> columns;
};

/// For people: grouped digits, signs on differences, and a dash for missing data.
std::string display_text(const Cell& cell, Unit unit);
/// The title with its unit, for when cells are bare numbers: "Size (bytes)".
std::string title_with_unit(const Column& column);
/// The given rows and columns as CSV with a header. Numbers are bare and missing data is empty.
std::string to_csv(const Table& table, std::span<const std::size_t> rows,
                   std::span<const std::size_t> columns, char separator = ',');
std::string to_csv(const Table& table);
/// The same, a row at a time.
void write_csv(const Table& table, std::ostream& out);

}  // namespace tilescope
