#include "storage/table_pages.hpp"

#include <endian.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "storage/big_endian.hpp"

namespace tilescope::storage {
namespace {

constexpr std::uint8_t interior_table_page = 5;
constexpr std::uint8_t leaf_table_page = 13;
constexpr std::size_t deepest_tree = 20;
constexpr std::size_t most_pages_at_once = 32;
/// A number that starts inside a page may be read past its end, before its bounds are checked.
constexpr std::size_t slack_bytes = 48;
constexpr unsigned shape_bits = 11;
constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

// A record's header has a serial type for each column: 0 is null, 1 to 6 are whole numbers, 7 is a
// real number, 8 and 9 are 0 and 1, and from 12 on they are blobs and texts, with their length.
constexpr std::uint8_t first_text_type = 12;
constexpr std::array<std::uint8_t, 128> bytes_of_type = [] {
  std::array<std::uint8_t, 128> bytes{0, 1, 2, 3, 4, 6, 8, 8};
  for (std::size_t type = first_text_type; type < bytes.size(); ++type)
    bytes.at(type) = static_cast<std::uint8_t>((type - first_text_type) / 2);
  return bytes;
}();

std::uint64_t number_at(const std::uint8_t* bytes, std::size_t count) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return be64toh(word) >> (64 - (8 * count));
}

/// The ninth byte of a varint is for numbers from 2^56, which come out too large here as well.
inline std::uint64_t take_page_varint(const std::uint8_t*& at) {
  constexpr std::uint8_t more = 0x80;
  std::uint64_t value = 0;
  for (int count = 0; count < 8; ++count) {
    const std::uint8_t byte = *at++;
    value = (value << 7U) | (byte & 0x7fU);
    if (byte < more) return value;
  }
  return std::numeric_limits<std::uint64_t>::max();
}

/// Without a branch on the type, since the widths change from row to row.
inline std::int64_t value_of(std::uint32_t type, const std::uint8_t* bytes) {
  struct Reading {
    std::uint8_t shift;
    std::int64_t mask;
    std::int64_t added;
  };
  constexpr Reading no_number{0, 0, TablePages::other};
  static constexpr std::array<Reading, 11> readings{{{0, 0, TablePages::null},
                                                     {56, -1, 0},
                                                     {48, -1, 0},
                                                     {40, -1, 0},
                                                     {32, -1, 0},
                                                     {16, -1, 0},
                                                     {0, -1, 0},
                                                     no_number,
                                                     {0, 0, 0},
                                                     {0, 0, 1},
                                                     no_number}};
  const Reading& reading = readings[std::min<std::size_t>(type, readings.size() - 1)];
  const std::int64_t stored =
      (static_cast<std::int64_t>(number_at(bytes, 8)) >> reading.shift) & reading.mask;
  return stored < 0 ? TablePages::negative : stored + reading.added;
}

}  // namespace

TablePages::TablePages(const File& file, std::uint32_t root_page, std::vector<int> columns)
    : file_(file),
      root_page_(root_page),
      columns_(std::move(columns)),
      windows_(deepest_tree),
      fields_(static_cast<std::size_t>(std::max(0, std::ranges::max(columns_) + 1))),
      shapes_(1U << shape_bits),
      layouts_(shapes_.size() * columns_.size()),
      rowid_position_(
          static_cast<std::size_t>(std::ranges::find(columns_, rowid_column) - columns_.begin())),
      values_(columns_.size() + 1) {
  // The page size is at byte 16, where 1 stands for 65,536, the bytes that a page reserves at 20,
  // and the encoding of texts at 56.
  const std::string header = file.read_string(16, 44);
  if (header.size() < 44) return;
  is_utf8_ = big_endian(std::string_view(header).substr(40)) == 1;
  const std::uint64_t size = big_endian(std::string_view(header).substr(0, 2));
  if (size != 1 && size < 512) return;
  page_bytes_ = size == 1 ? 65'536 : size;
  usable_bytes_ = page_bytes_ - static_cast<std::uint8_t>(header[4]);
}

std::int64_t TablePages::scan(std::int64_t first, std::int64_t end, const Visit& visit) {
  if (page_bytes_ == 0 || first < 0) return first;
  visit_ = &visit;
  next_ = first;
  end_ = end;
  has_visited_ = false;
  pages_left_ = file_.size_bytes() / page_bytes_;
  return walk(load(windows_.front(), root_page_, 1), 0) == Outcome::Stopped ? next_ : end;
}

std::optional<std::string_view> TablePages::bytes(std::size_t column) const {
  const Field field = layout_[column];
  const bool is_text = field.type % 2 == 1;
  if (field.type < first_text_type || (is_text && !is_utf8_)) return std::nullopt;
  return std::string_view(reinterpret_cast<const char*>(record_ + field.offset), field.size);
}

const std::uint8_t* TablePages::load(Window& window, std::uint32_t page, std::size_t pages) const {
  // The first page has the schema.
  if (page < 2) return nullptr;
  if (page < window.first_page || page - window.first_page >= window.pages) {
    window.bytes.resize(std::max(window.bytes.size(), (pages * page_bytes_) + slack_bytes));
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
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t offset = number_at(page + 8 + (2 * cell), 2);
    if (offset >= usable_bytes_ || offset < 8 + (2 * cells)) return Outcome::Stopped;
    const std::uint8_t* at = page + offset;
    const std::uint64_t size = take_page_varint(at);
    const auto rowid = static_cast<std::int64_t>(take_page_varint(at));
    if (rowid >= end_) return Outcome::Done;
    if (rowid < next_ && rowid >= 0 && !has_visited_) continue;
    if (rowid < next_ || size > longest_record ||
        static_cast<std::size_t>(at - page) + size > usable_bytes_ || !decode(at, size, rowid) ||
        !(*visit_)(values_.data()))
      return Outcome::Stopped;
    has_visited_ = true;
    next_ = rowid + 1;
  }
  return Outcome::GoOn;
}

inline bool TablePages::decode(const std::uint8_t* record, std::size_t size, std::int64_t rowid) {
  constexpr std::size_t longest_known_header = sizeof(RecordShape::header);
  const std::size_t header_bytes = record[0];
  const bool can_be_known = header_bytes > 8 && header_bytes <= longest_known_header;
  const std::uint64_t first = number_at(record, 8);
  const std::uint64_t second = can_be_known ? number_at(record + 8, header_bytes - 8) : 0;
  const std::size_t slot = (((first * golden_ratio) + second) * golden_ratio) >> (64 - shape_bits);
  const std::size_t count = columns_.size();
  RecordShape& known = shapes_[slot];
  Field* const fields = &layouts_[slot * count];
  if (known.size != size || known.header[0] != first || known.header[1] != second || size == 0) {
    known = {};
    if (!lay_out(record, size, fields)) return false;
    if (can_be_known) known = {{first, second}, size};
  }
  std::int64_t* const values = values_.data();
  for (std::size_t column = 0; column < count; ++column)
    values[column] = value_of(fields[column].type, record + fields[column].offset);
  values[rowid_position_] = rowid;
  record_ = record;
  layout_ = fields;
  return true;
}

bool TablePages::lay_out(const std::uint8_t* record, std::size_t size, Field* wanted) {
  const std::uint8_t* type_at = record;
  const std::uint64_t header_bytes = take_page_varint(type_at);
  if (header_bytes > size) return false;
  const std::uint8_t* const header_end = record + header_bytes;
  std::uint64_t offset = header_bytes;
  for (Field& field : fields_) {
    // A row that is older than a column lacks it.
    if (type_at >= header_end) return false;
    if (*type_at < bytes_of_type.size()) [[likely]] {
      field = {static_cast<std::uint16_t>(offset), bytes_of_type[*type_at], *type_at};
      ++type_at;
      offset += field.size;
      continue;
    }
    const std::uint64_t type = take_page_varint(type_at);
    if (type < bytes_of_type.size() || type > first_text_type + (2 * size) + 1) return false;
    field = {static_cast<std::uint16_t>(offset),
             static_cast<std::uint16_t>((type - first_text_type) / 2),
             static_cast<std::uint8_t>(first_text_type + (type % 2))};
    offset += field.size;
  }
  if (type_at > header_end || offset > size || (type_at == header_end && offset != size))
    return false;
  for (const int column : columns_)
    *wanted++ = column >= 0 ? fields_[static_cast<std::size_t>(column)] : Field();
  return true;
}

}  // namespace tilescope::storage
