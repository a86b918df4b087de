#pragma once

#include <endian.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

// The records in the pages of a SQLite table. Whoever holds a page keeps spare bytes after it,
// since a number is read before its bounds are checked, and always as eight bytes.
namespace tilescope::storage {

inline constexpr std::size_t spare_bytes_after_page = 48;

/// The big-endian number in `count` bytes, from 1 to 8.
inline std::uint64_t number_at(const std::uint8_t* bytes, std::size_t count) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return be64toh(word) >> (64 - (8 * count));
}

/// The ninth byte of a varint is for numbers from 2^56, which come out too large here as well.
inline std::uint64_t take_page_varint(const std::uint8_t*& at) {
  constexpr std::uint8_t more = 0x80;
  std::uint64_t value = 0;
#pragma GCC unroll 8
  for (int count = 0; count < 8; ++count) {
    const std::uint8_t byte = *at++;
    value = (value << 7U) | (byte & 0x7fU);
    if (byte < more) return value;
  }
  return std::numeric_limits<std::uint64_t>::max();
}

/// Where a value is in its record, and how to read it without a branch on its type. The widths
/// change from row to row, so such a branch would often be mispredicted.
struct RecordField {
  enum class Source : std::uint8_t { Number, Bytes, Rowid };

  std::uint16_t offset = 0;
  std::uint16_t size = 0;
  /// The eight bytes at the offset are shifted by this, and masked. Then the constant is added.
  std::uint8_t shift = 0;
  std::int8_t mask = 0;
  std::int8_t constant = 0;
  Source source = Source::Number;
};

/// The wanted columns of a row, each decoded when it is asked for. It is valid while it is visited.
class TableRow {
 public:
  /// In place of a value: null, anything that is no whole number, and any whole number below 0.
  static constexpr std::int64_t null = -1;
  static constexpr std::int64_t other = -2;
  static constexpr std::int64_t negative = -3;

  TableRow() = default;
  TableRow(std::int64_t rowid, const std::uint8_t* record, const RecordField* fields)
      : rowid_(rowid), record_(record), fields_(fields) {}

  [[nodiscard]] std::int64_t rowid() const { return rowid_; }
  [[nodiscard, gnu::always_inline]] std::int64_t operator[](std::size_t column) const {
    const RecordField& field = fields_[column];
    if (field.source == RecordField::Source::Rowid) return rowid_;
    const auto word = static_cast<std::int64_t>(number_at(record_ + field.offset, 8));
    const std::int64_t stored = (word >> field.shift) & field.mask;
    return stored < 0 ? negative : stored + field.constant;
  }
  /// What a blob holds, or a text in UTF-8. Empty for any other value.
  [[nodiscard]] std::optional<std::string_view> bytes(std::size_t column) const {
    const RecordField& field = fields_[column];
    if (field.source != RecordField::Source::Bytes) return std::nullopt;
    return std::string_view(reinterpret_cast<const char*>(record_ + field.offset), field.size);
  }

 private:
  std::int64_t rowid_ = 0;
  const std::uint8_t* record_ = nullptr;
  const RecordField* fields_ = nullptr;
};

/// Finds where a record has the wanted columns. Records of one size whose headers are the same have
/// them in the same places, so the answers are remembered.
class RecordLayouts {
 public:
  /// In place of a column's position.
  static constexpr int rowid_column = -1;
  static constexpr int absent_column = -2;

  /// `columns` are positions in the table's rows.
  RecordLayouts(std::vector<int> columns, bool is_utf8);

  /// For before the records of a page. The fields that were found until now may become invalid.
  void make_room(std::size_t records);

  /// A field for each column. Null for a record that is not plain.
  [[gnu::always_inline]] const RecordField* find(const std::uint8_t* record, std::size_t size) {
    // A header's first byte is its length.
    if (record[0] == 0 || record[0] > sizeof(Header)) return lay_out(record, size);
    const Header& mask = header_masks[record[0]];
    Header header;
    std::memcpy(header.data(), record, sizeof(header));
    header = {header[0] & mask[0], header[1] & mask[1], header[2] & mask[2]};
    const std::uint64_t hash = (header[0] * 0x9e3779b97f4a7c15) + (header[1] * 0xc2b2ae3d27d4eb4f) +
                               (header[2] * 0x165667b19e3779f9);
    Known& known = known_[hash >> (64 - slot_bits)];
    // std::array's own comparison would call memcmp.
    const bool is_same = known.header[0] == header[0] && known.header[1] == header[1] &&
                         known.header[2] == header[2];
    if (!is_same || known.size != size) [[unlikely]]
      known = {header, size, lay_out(record, size)};
    return known.fields;
  }

 private:
  static constexpr unsigned slot_bits = 12;

  /// The bytes of one, padded with zeros.
  using Header = std::array<std::uint64_t, 3>;
  struct Known {
    Header header{};
    std::size_t size = 0;
    const RecordField* fields = nullptr;
  };

  /// By the length of a header: ones in its bytes.
  static const std::array<Header, sizeof(Header) + 1> header_masks;

  const RecordField* lay_out(const std::uint8_t* record, std::size_t size);
  [[nodiscard]] RecordField field_of(std::uint64_t serial_type) const;

  std::vector<int> columns_;
  bool is_utf8_;
  /// Of the record at hand, up to the last column that is wanted.
  std::vector<RecordField> all_fields_;
  /// The headers last seen, by their hash.
  std::vector<Known> known_;
  /// What they point to. It never grows past its capacity, which would move it.
  std::vector<RecordField> fields_;
};

}  // namespace tilescope::storage
