#include "python/columns.hpp"

#include <algorithm>
#include <unordered_map>

#include "python/long_call.hpp"

namespace tilescope::python {
namespace {

struct PackedColumn {
  /// The numbers, or positions in `labels`.
  Buffer values;
  /// Only for numbers, and only if some are missing.
  std::optional<Buffer> missing;
  std::optional<std::vector<Cell>> labels;
};

template <typename Value>
bool has_any(const std::vector<Cell>& cells) {
  return std::ranges::any_of(cells,
                             [](const Cell& cell) { return std::holds_alternative<Value>(cell); });
}

template <typename Number>
std::vector<Number> numbers_in(const std::vector<Cell>& cells) {
  std::vector<Number> numbers(cells.size());
  std::ranges::transform(cells, numbers.begin(), [](const Cell& cell) {
    return std::visit(
        []<typename Value>(const Value& value) {
          if constexpr (std::is_arithmetic_v<Value>) {
            return static_cast<Number>(value);
          } else {
            return Number();
          }
        },
        cell);
  });
  return numbers;
}

std::optional<Buffer> missing_in(const std::vector<Cell>& cells) {
  if (!has_any<std::monostate>(cells)) return std::nullopt;
  std::vector<std::uint8_t> missing(cells.size());
  std::ranges::transform(cells, missing.begin(), [](const Cell& cell) { return cell == Cell(); });
  return Buffer(std::move(missing), Buffer::truth);
}

PackedColumn pack_labels(const std::vector<Cell>& cells) {
  std::unordered_map<Cell, std::int64_t> known;
  std::vector<Cell> labels;
  std::vector<std::int64_t> positions;
  positions.reserve(cells.size());
  for (const Cell& cell : cells) {
    const auto [entry, added] = known.try_emplace(cell, std::ssize(labels));
    if (added) labels.push_back(cell);
    positions.push_back(entry->second);
  }
  return {Buffer(std::move(positions)), std::nullopt, std::move(labels)};
}

PackedColumn pack(const std::vector<Cell>& cells, Unit unit) {
  const bool has_truths = has_any<bool>(cells);
  const bool has_numbers = has_any<std::int64_t>(cells) || has_any<double>(cells);
  const bool only_missing = !has_truths && !has_numbers;
  if (has_any<std::string>(cells) || (has_truths && has_numbers) ||
      (only_missing && (unit == Unit::Text || unit == Unit::List)))
    return pack_labels(cells);
  if (has_truths)
    return {Buffer(numbers_in<std::uint8_t>(cells), Buffer::truth), missing_in(cells)};
  const bool is_real = unit == Unit::Fraction || unit == Unit::Microseconds || unit == Unit::Rate;
  if (has_any<double>(cells) || (only_missing && is_real))
    return {Buffer(numbers_in<double>(cells)), missing_in(cells)};
  return {Buffer(numbers_in<std::int64_t>(cells)), missing_in(cells)};
}

py::object object_of(const Cell& cell) {
  const auto* text = std::get_if<std::string>(&cell);
  return text != nullptr ? py::object(text_of(*text)) : py::cast(cell);
}

}  // namespace

py::list columns_of(const Table& table) {
  const std::vector<PackedColumn> packed = long_call([&table](const Progress& progress) {
    std::vector<PackedColumn> columns;
    std::vector<Cell> cells(table.row_count);
    for (const Column& column : table.columns) {
      progress.report("Making arrays", columns.size(), table.columns.size());
      for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = column.cell(row);
      columns.push_back(pack(cells, column.unit));
    }
    return columns;
  });
  py::list columns;
  for (std::size_t index = 0; index < packed.size(); ++index) {
    const auto& [values, missing, labels] = packed[index];
    const Column& column = table.columns[index];
    columns.append(py::make_tuple(text_of(column.key), values, missing,
                                  labels ? py::object(list_of(*labels, object_of)) : py::none(),
                                  column.unit == Unit::List));
  }
  return columns;
}

}  // namespace tilescope::python
