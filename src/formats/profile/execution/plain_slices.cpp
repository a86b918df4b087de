#include "formats/profile/execution/plain_slices.hpp"

#include "formats/profile/plain_table.hpp"

namespace tilescope::formats::profile {
namespace {

using storage::TablePages;

TablePages pages_of_slices(Reader& reader) {
  std::optional<TablePages> pages = pages_of(reader, "steps_by_ipu", tile_cycle_columns());
  if (!pages) throw NotPlain();
  return std::move(*pages);
}

}  // namespace

PlainSlices::PlainSlices(Reader& reader) : pages_(pages_of_slices(reader)) {}

bool PlainSlices::read_batch() {
  constexpr std::size_t rows_in_batch = 16'384;
  constexpr std::int64_t past_every_row = std::numeric_limits<std::int64_t>::max();
  batch_.clear();
  position_ = 0;
  if (has_ended_) return false;
  const auto take = [this](const storage::TableRow& row) {
    if (batch_.size() == rows_in_batch) return false;
    if (row[IpuColumn] == storage::TableRow::negative) return true;
    const std::pair key(row[StepIdColumn], row[IpuColumn]);
    if (key <= last_key_ || key.first < 0 || key.second < 0) return false;
    last_key_ = key;
    Row& values = batch_.emplace_back();
    for (std::size_t column = 0; column < values.size(); ++column) values[column] = row[column];
    return true;
  };
  next_rowid_ = pages_.scan(next_rowid_, past_every_row, storage::row_by_row(take));
  has_ended_ = next_rowid_ == past_every_row;
  if (!has_ended_ && batch_.size() < rows_in_batch) throw NotPlain();
  return !batch_.empty();
}

}  // namespace tilescope::formats::profile
