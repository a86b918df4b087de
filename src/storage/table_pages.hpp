#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::storage {

/// Reads rows straight from the pages of a SQLite table, as its file format lays them out.
/// That takes a fifth of the time that SQLite needs for a row. It reads only what is plainly right,
/// and stops at anything else, for SQLite to read or to refuse.
class TablePages {
 public:
  /// In place of a column's position.
  static constexpr int rowid_column = -1;
  static constexpr int absent_column = -2;
  /// In place of a value: null, anything that is no whole number, and any whole number below 0.
  static constexpr std::int64_t null = -1;
  static constexpr std::int64_t other = -2;
  static constexpr std::int64_t negative = -3;

  /// Returns false to stop before that row.
  using Visit = std::function<bool(const std::int64_t* values)>;

  /// `columns` are positions in the table's rows.
  TablePages(const File& file, std::uint32_t root_page, std::vector<int> columns);

  /// Visits the rows with rowids [first, end) in order. Returns the rowid from which it has visited
  /// none: `end` if it did not stop.
  std::int64_t scan(std::int64_t first, std::int64_t end, const Visit& visit);
  /// For the row that is being visited: what a text or a blob holds. Empty for any other value.
  [[nodiscard]] std::optional<std::string_view> bytes(std::size_t column) const;

 private:
  enum class Outcome : std::uint8_t { GoOn, Done, Stopped };

  /// Neighbouring pages, from one read.
  struct Window {
    std::uint32_t first_page = 0;
    std::size_t pages = 0;
    std::vector<char> bytes;
  };

  /// Where a value is in its record, and its serial type. All long texts and blobs have the type
  /// of an empty one.
  struct Field {
    std::uint16_t offset = 0;
    std::uint16_t size = 0;
    std::uint8_t type = 0;
  };
  /// Records of one size whose headers are the same have their values in the same places.
  struct RecordShape {
    /// Padded with zeros.
    std::array<std::uint64_t, 2> header{};
    /// 0 for none.
    std::size_t size = 0;
  };

  const std::uint8_t* load(Window& window, std::uint32_t page, std::size_t pages) const;
  Outcome walk(const std::uint8_t* page, std::size_t depth);
  Outcome walk_children(const std::uint8_t* page, std::size_t cells, std::size_t depth);
  Outcome read_leaf(const std::uint8_t* page, std::size_t cells);
  bool decode(const std::uint8_t* record, std::size_t size, std::int64_t rowid);
  /// Fills `wanted` with a field for each column. Returns false for a record that is not plain.
  bool lay_out(const std::uint8_t* record, std::size_t size, Field* wanted);

  const File& file_;
  std::uint32_t root_page_;
  std::vector<int> columns_;
  std::size_t page_bytes_ = 0;
  std::size_t usable_bytes_ = 0;
  /// One for each level of the tree.
  std::vector<Window> windows_;
  /// Of the row at hand, up to the last column that is wanted.
  std::vector<Field> fields_;
  /// The shapes last seen, by their hash, and for each a field for every column.
  std::vector<RecordShape> shapes_;
  std::vector<Field> layouts_;
  /// The position of the rowid among the values, or that of a spare value after them.
  std::size_t rowid_position_;
  std::vector<std::int64_t> values_;
  const std::uint8_t* record_ = nullptr;
  const Field* layout_ = nullptr;
  bool is_utf8_ = false;

  // Of the scan at hand.
  const Visit* visit_ = nullptr;
  std::int64_t next_ = 0;
  std::int64_t end_ = 0;
  bool has_visited_ = false;
  std::uint64_t pages_left_ = 0;
};

}  // namespace tilescope::storage
