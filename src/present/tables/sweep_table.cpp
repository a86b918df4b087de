#include <algorithm>
#include <charconv>
#include <cmath>

#include "present/tables/columns.hpp"
#include "tilescope/present/sweep.hpp"

namespace tilescope {
namespace {

template <typename Number>
std::optional<Number> parsed_whole(const std::string& text) {
  Number number = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  return error == std::errc() && rest == end && std::isfinite(number) ? std::optional(number)
                                                                      : std::nullopt;
}

Cell parameter_cell(const Sweep::Row& row, const std::string& name) {
  const auto found = row.parameters.find(name);
  if (found == row.parameters.end()) return {};
  if (const auto whole = parsed_whole<std::int64_t>(found->second)) return *whole;
  if (const auto real = parsed_whole<double>(found->second)) return *real;
  return found->second;
}

}  // namespace

Table sweep_table(const std::shared_ptr<const Sweep>& sweep) {
  using Row = Sweep::Row;
  TableOf table(sweep, sweep->rows);
  table.add_shown("path", "Report", Unit::Text,
                  [paths = short_paths(*sweep), first = sweep->rows.data()](const Row& row) {
                    return paths[static_cast<std::size_t>(&row - first)];
                  });
  table.add_data("path", Unit::Text, &Row::path);
  for (const std::string& name : sweep->differing)
    table.add("parameters." + name, name, Unit::Id,
              [name](const Row& row) { return parameter_cell(row, name); });
  table.add("fits", "Fits", Unit::Text, &Row::fits)
      .add("fullest_tile_bytes", "Fullest tile", Unit::Size, &Row::fullest_tile_bytes)
      .add("device_cycles", "Device cycles per run", Unit::Count, &Row::device_cycles)
      .add_data("samples_per_second", Unit::Rate, &Row::samples_per_second)
      .add_data("error", Unit::Text, [](const Row& row) { return missing_if_empty(row.error); });
  if (!sweep->samples_key.empty())
    table.add_shown("samples_per_second", "Samples per second", Unit::Rate,
                    &Row::samples_per_second);
  if (std::ranges::any_of(sweep->rows, [](const Row& row) { return !row.error.empty(); })) {
    table.add_shown("error", "Problem", Unit::Text, [](const Row& row) {
      // The row names its folder already.
      return row.error.starts_with(row.path + "/") ? row.error.substr(row.path.size() + 1)
                                                   : row.error;
    });
  }
  return table.table();
}

}  // namespace tilescope
