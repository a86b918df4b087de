#include "storage/table_row.hpp"

#include <algorithm>

namespace tilescope::storage {
namespace {

// A record's header has a serial type for each column: 0 is null, 1 to 6 are whole numbers, 7 is a
// real number, 8 and 9 are 0 and 1, and from 12 on they are blobs and texts, with their length.
constexpr std::uint64_t first_blob_type = 12;

constexpr RecordField whole_number_of(std::uint16_t bytes) {
  return {.size = bytes, .shift = static_cast<std::uint8_t>(64 - (8 * bytes)), .mask = -1};
}

constexpr std::array<RecordField, first_blob_type> fields_by_type{{
    {.constant = TableRow::null},
    whole_number_of(1),
    whole_number_of(2),
    whole_number_of(3),
    whole_number_of(4),
    whole_number_of(6),
    whole_number_of(8),
    {.size = 8, .constant = TableRow::other},
    {.constant = 0},
    {.constant = 1},
    {.constant = TableRow::other},
    {.constant = TableRow::other},
}};

}  // namespace

const decltype(RecordLayouts::header_masks) RecordLayouts::header_masks = []() noexcept {
  std::array<Header, sizeof(Header) + 1> masks{};
  for (std::size_t bytes = 0; bytes < masks.size(); ++bytes)
    std::memset(masks[bytes].data(), 0xff, bytes);
  return masks;
}();

RecordLayouts::RecordLayouts(std::vector<int> columns, bool is_utf8)
    : columns_(std::move(columns)),
      is_utf8_(is_utf8),
      all_fields_(static_cast<std::size_t>(std::max(0, std::ranges::max(columns_) + 1))) {}

void RecordLayouts::make_room(std::size_t records) {
  constexpr std::size_t slots = 1U << slot_bits;
  if (fields_.size() + (records * columns_.size()) <= fields_.capacity()) return;
  known_.assign(slots, {});
  fields_.clear();
  fields_.reserve((records + (4 * slots)) * columns_.size());
}

inline RecordField RecordLayouts::field_of(std::uint64_t serial_type) const {
  if (serial_type < first_blob_type) return fields_by_type[serial_type];
  const bool is_blob = serial_type % 2 == 0;
  return {.size = static_cast<std::uint16_t>((serial_type - first_blob_type) / 2),
          .constant = TableRow::other,
          .source = is_blob || is_utf8_ ? RecordField::Source::Bytes : RecordField::Source::Number};
}

const RecordField* RecordLayouts::lay_out(const std::uint8_t* record, std::size_t size) {
  const std::uint8_t* type_at = record;
  const std::uint64_t header_bytes = take_page_varint(type_at);
  if (header_bytes > size) return nullptr;
  const std::uint8_t* const header_end = record + header_bytes;
  std::uint64_t offset = header_bytes;
  for (RecordField& field : all_fields_) {
    // A row that is older than a column lacks it.
    if (type_at >= header_end) return nullptr;
    const std::uint64_t type = take_page_varint(type_at);
    if (type > first_blob_type + (2 * size) + 1) return nullptr;
    field = field_of(type);
    field.offset = static_cast<std::uint16_t>(offset);
    offset += field.size;
  }
  if (type_at > header_end || offset > size || (type_at == header_end && offset != size))
    return nullptr;
  const std::size_t first = fields_.size();
  for (const int column : columns_) {
    if (column >= 0) {
      fields_.push_back(all_fields_[static_cast<std::size_t>(column)]);
    } else if (column == rowid_column) {
      fields_.push_back({.source = RecordField::Source::Rowid});
    } else {
      fields_.push_back({.constant = TableRow::null});
    }
  }
  return &fields_[first];
}

}  // namespace tilescope::storage
