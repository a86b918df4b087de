#include "storage/table_pages.hpp"

#include <algorithm>

#include "storage/big_endian.hpp"

namespace tilescope::storage {
namespace {

constexpr std::uint8_t interior_table_page = 5;
constexpr std::uint8_t leaf_table_page = 13;
constexpr std::size_t deepest_tree = 20;
constexpr std::size_t most_pages_at_once = 32;

/// The encoding of texts is at byte 56.
bool has_utf8_texts(const File& file) {
  return big_endian(file.read_string(56, 4)) == 1;
}

}  // namespace

TablePages::TablePages(const File& file, std::uint32_t root_page, std::vector<int> columns)
    : file_(file),
      root_page_(root_page),
      windows_(deepest_tree),
      layouts_(std::move(columns), has_utf8_texts(file)) {
  // The page size is at byte 16, where 1 stands for 65,536, and the bytes that a page reserves
  // at 20.
  const std::string header = file.read_string(16, 5);
  if (header.size() < 5) return;
  const std::uint64_t size = big_endian(std::string_view(header).substr(0, 2));
  if (size != 1 && size < 512) return;
  page_bytes_ = size == 1 ? 65'536 : size;
  usable_bytes_ = page_bytes_ - static_cast<std::uint8_t>(header[4]);
}

std::int64_t TablePages::scan(std::int64_t first, std::int64_t end, const VisitPage& visit) {
  if (page_bytes_ == 0 || first < 0) return first;
  visit_ = &visit;
  next_ = first;
  end_ = end;
  has_visited_ = false;
  pages_left_ = file_.size_bytes() / page_bytes_;
  return walk(load(windows_.front(), root_page_, 1), 0) == Outcome::Stopped ? next_ : end;
}

const std::uint8_t* TablePages::load(Window& window, std::uint32_t page, std::size_t pages) const {
  // The first page has the schema.
  if (page < 2) return nullptr;
  if (page < window.first_page || page - window.first_page >= window.pages) {
    window.bytes.resize(
        std::max(window.bytes.size(), (pages * page_bytes_) + spare_bytes_after_page));
    window.first_page = page;
    window.pages = 0;
    window.pages = file_.read(std::uint64_t{page - 1} * page_bytes_,
                              {window.bytes.data(), pages * page_bytes_}) /
                   page_bytes_;
    if (window.pages == 0) return nullptr;
  }
  return reinterpret_cast<const std::uint8_t*>(
      &window.bytes[(page - window.first_page) * page_bytes_]);
}

TablePages::Outcome TablePages::walk(const std::uint8_t* page, std::size_t depth) {
  if (page == nullptr || depth + 1 == deepest_tree || pages_left_-- == 0) return Outcome::Stopped;
  const std::size_t cells = number_at(page + 3, 2);
  if (cells == 0 || 12 + (2 * cells) > usable_bytes_) return Outcome::Stopped;
  if (page[0] == leaf_table_page) return read_leaf(page, cells);
  return page[0] == interior_table_page ? walk_children(page, cells, depth) : Outcome::Stopped;
}

TablePages::Outcome TablePages::walk_children(const std::uint8_t* page, std::size_t cells,
                                              std::size_t depth) {
  // Each cell has a child and the highest rowid under it. The last child is in the header.
  std::vector<std::uint32_t> children;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t offset = number_at(page + 12 + (2 * cell), 2);
    if (offset + 5 > usable_bytes_) return Outcome::Stopped;
    const std::uint8_t* key = page + offset + 4;
    if (has_visited_ || !children.empty() ||
        take_page_varint(key) >= static_cast<std::uint64_t>(next_))
      children.push_back(static_cast<std::uint32_t>(number_at(page + offset, 4)));
  }
  children.push_back(static_cast<std::uint32_t>(number_at(page + 8, 4)));
  for (auto child = children.begin(); child != children.end(); ++child) {
    std::size_t pages = 1;
    for (auto later = child; later != children.end() && *later - *child < most_pages_at_once;
         ++later)
      pages = std::max<std::size_t>(pages, *later - *child + 1);
    const Outcome outcome = walk(load(windows_[depth + 1], *child, pages), depth + 1);
    if (outcome != Outcome::GoOn) return outcome;
  }
  return Outcome::GoOn;
}

TablePages::Outcome TablePages::read_leaf(const std::uint8_t* page, std::size_t cells) {
  // A longer record goes on in other pages.
  const std::size_t longest_record = usable_bytes_ - 35;
  layouts_.make_room(cells);
  rows_.resize(std::max(rows_.size(), cells));
  std::size_t count = 0;
  std::int64_t least_rowid = next_;
  Outcome outcome = Outcome::GoOn;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t offset = number_at(page + 8 + (2 * cell), 2);
    if (offset >= usable_bytes_ || offset < 8 + (2 * cells)) {
      outcome = Outcome::Stopped;
      break;
    }
    const std::uint8_t* record = page + offset;
    const std::uint64_t size = take_page_varint(record);
    const auto rowid = static_cast<std::int64_t>(take_page_varint(record));
    if (rowid >= end_) {
      outcome = Outcome::Done;
      break;
    }
    if (rowid < least_rowid && rowid >= 0 && count == 0 && !has_visited_) continue;
    const bool is_in_place = rowid >= least_rowid && size <= longest_record &&
                             static_cast<std::size_t>(record - page) + size <= usable_bytes_;
    const RecordField* fields = is_in_place ? layouts_.find(record, size) : nullptr;
    if (fields == nullptr) {
      outcome = Outcome::Stopped;
      break;
    }
    rows_[count++] = {rowid, record, fields};
    least_rowid = rowid + 1;
  }
  const std::size_t taken = (*visit_)({rows_.data(), count});
  if (taken > 0) {
    has_visited_ = true;
    next_ = rows_[taken - 1].rowid() + 1;
  }
  return taken < count ? Outcome::Stopped : outcome;
}

}  // namespace tilescope::storage
