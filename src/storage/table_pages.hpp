#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "storage/table_row.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope::storage {

/// Reads rows straight from the pages of a SQLite table, as its file format lays them out.
/// That takes a fraction of the time that SQLite needs for a row. It reads only what is plainly
/// right, and stops at anything else, for SQLite to read or to refuse.
class TablePages {
 public:
  /// Gets the rows of a page, and returns how many it took. Fewer than all stop the scan.
  using VisitPage = std::function<std::size_t(std::span<const TableRow>)>;

  /// `columns` are as RecordLayouts takes them.
  TablePages(const File& file, std::uint32_t root_page, std::vector<int> columns);

  /// Visits the rows with rowids [first, end) in order. Returns the rowid from which none was
  /// taken: `end` if the scan did not stop.
  std::int64_t scan(std::int64_t first, std::int64_t end, const VisitPage& visit);

 private:
  enum class Outcome : std::uint8_t { GoOn, Done, Stopped };

  /// Neighbouring pages, from one read.
  struct Window {
    std::uint32_t first_page = 0;
    std::size_t pages = 0;
    std::vector<char> bytes;
  };

  const std::uint8_t* load(Window& window, std::uint32_t page, std::size_t pages) const;
  Outcome walk(const std::uint8_t* page, std::size_t depth);
  Outcome walk_children(const std::uint8_t* page, std::size_t cells, std::size_t depth);
  Outcome read_leaf(const std::uint8_t* page, std::size_t cells);

  const File& file_;
  std::uint32_t root_page_;
  std::size_t page_bytes_ = 0;
  std::size_t usable_bytes_ = 0;
  /// One for each level of the tree.
  std::vector<Window> windows_;
  RecordLayouts layouts_;
  /// Room for those of one page.
  std::vector<TableRow> rows_;

  // Of the scan at hand.
  const VisitPage* visit_ = nullptr;
  std::int64_t next_ = 0;
  std::int64_t end_ = 0;
  bool has_visited_ = false;
  std::uint64_t pages_left_ = 0;
};

/// For TablePages::scan. `take(row)` returns false to stop before that row.
template <typename Take>
TablePages::VisitPage row_by_row(Take take) {
  return [take](std::span<const TableRow> rows) {
    std::size_t taken = 0;
    while (taken < rows.size() && take(rows[taken])) ++taken;
    return taken;
  };
}

}  // namespace tilescope::storage
