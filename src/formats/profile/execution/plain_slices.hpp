#pragma once

#include <array>

#include "formats/profile/execution/steps.hpp"
#include "storage/table_pages.hpp"

namespace tilescope::formats::profile {

/// SQLite has to read the table, since something in it is unusual or wrong.
class NotPlain : public std::exception {};

/// The rows of steps_by_ipu that are of an IPU, straight from the table's pages, up to their column
/// of cycles. It stands in for a Query that orders them by step and IPU. Where they are not stored
/// in that order, or the Query would fail, it throws NotPlain.
class PlainSlices {
 public:
  explicit PlainSlices(Reader& reader);

  /// Moves to the next row; false at the end.
  bool next() { return ++position_ < batch_.size() || read_batch(); }

  [[nodiscard]] bool is_null(SliceColumn column) const {
    return batch_[position_].at(column) == storage::TableRow::null;
  }
  [[nodiscard]] std::int64_t integer(SliceColumn column, std::int64_t least = 0,
                                     std::int64_t most = largest_value) const {
    const std::int64_t value = batch_[position_].at(column);
    if (value < least || value > most) throw NotPlain();
    return value;
  }
  [[nodiscard]] std::int64_t any_integer(SliceColumn column) const { return integer(column); }
  [[nodiscard]] std::optional<std::int64_t> optional_integer(SliceColumn column) const {
    return is_null(column) ? std::nullopt : std::optional(integer(column));
  }
  [[nodiscard]] std::uint32_t index(SliceColumn column, std::size_t count) const {
    return static_cast<std::uint32_t>(integer(column, 0, static_cast<std::int64_t>(count) - 1));
  }

 private:
  using Row = std::array<std::int64_t, CyclesColumn + 1>;

  bool read_batch();

  storage::TablePages pages_;
  std::int64_t next_rowid_ = 0;
  /// The step and IPU of the last row that was read.
  std::pair<std::int64_t, std::int64_t> last_key_{-1, -1};
  bool has_ended_ = false;
  std::vector<Row> batch_;
  std::size_t position_ = 0;
};

}  // namespace tilescope::formats::profile
