#include "formats/profile/estimates.hpp"

#include <algorithm>
#include <numeric>

#include "core/ranges.hpp"

namespace tilescope::formats::profile {

std::vector<std::string_view> Estimates::with_cycle_columns(std::vector<std::string_view> columns) {
  // Two names for an id per IPU, used from schema 3.2, then three for the lists that they replaced.
  columns.insert(columns.end(),
                 {"cycles_by_tile_ids?", "estimated_cycles_by_tile_ids?", "cycles_by_tile_rle?",
                  "estimated_cycles_by_tile_rle?", "cycles_by_tile?"});
  return columns;
}

Values Estimates::cycles(const Query& row, int first) {
  for (const int column : {first, first + 1}) {
    if (row.view(column).empty()) continue;
    Values by_tile;
    for (const std::int64_t id : row.varints(column, reader_.target().described_ipus())) {
      const Values on_ipu = list(row, column, id).run_lengths(1, reader_.target().tiles_per_ipu);
      append(by_tile, on_ipu);
    }
    return by_tile;
  }
  for (const int column : {first + 2, first + 3}) {
    if (!row.is_null(column)) return row.run_lengths(column, reader_.tile_count());
  }
  return either_encoding(row, first + 4);
}

Values Estimates::either_encoding(const Query& row, int column) const {
  std::vector<Values> readings = possible_readings(row.view(column), reader_.tile_count());
  return readings.empty() ? Values() : std::move(readings.front());
}

const Query& Estimates::list(const Query& row, int column, std::int64_t id) {
  if (!lookup_)
    lookup_.emplace(
        reader_.select("compilation_cycles_by_tile", {"id", "cycles_by_tile_rle"}, "WHERE id = ?"));
  if (!lookup_->bind({id}).next()) row.fail(column, "names an estimate that does not exist");
  return *lookup_;
}

std::optional<Cycles> Estimates::slowest(const Query& row, int first) {
  const auto largest = [](std::span<const CycleLists::Run> runs) {
    return std::ranges::max(runs, {}, &CycleLists::Run::cycles).cycles;
  };
  for (const int column : {first, first + 1}) {
    if (row.view(column).empty()) continue;
    Cycles most = 0;
    for (const std::int64_t id : row.varints(column, reader_.target().described_ipus()))
      most = std::max(most, largest(list(row, column, id).runs(1, reader_.target().tiles_per_ipu)));
    return most;
  }
  for (const int column : {first + 2, first + 3}) {
    if (!row.is_null(column)) return largest(row.runs(column, reader_.tile_count()));
  }
  const Values by_tile = either_encoding(row, first + 4);
  return by_tile.empty() ? std::nullopt : std::optional(std::ranges::max(by_tile));
}

std::optional<std::int64_t> Estimates::sum_of_either_encoding(const Query& row, int column) const {
  if (row.view(column).empty()) return std::nullopt;
  try {
    return sum_run_lengths(row.view(column), reader_.tile_count(), 0, reader_.tile_count());
  } catch (const BlobError&) {
    const Values values = either_encoding(row, column);
    return values.empty() ? std::nullopt : std::optional(std::reduce(values.begin(), values.end()));
  }
}

}  // namespace tilescope::formats::profile
