#include "formats/debug_info/record_patterns.hpp"

#include <algorithm>
#include <cstring>

namespace tilescope::formats::debug_info {
namespace {

/// In CBOR a smaller number is its token's first byte. This byte and the two above it say that 1, 2
/// or 4 bytes follow.
constexpr unsigned char first_length_byte = 24;

}  // namespace

inline bool RecordPatterns::Pattern::matches(std::string_view record) const {
  for (std::size_t word = 0; word * sizeof(std::uint64_t) < decoded.size_bytes; ++word) {
    std::uint64_t own = 0;
    std::memcpy(&own, &record[word * sizeof(own)], sizeof(own));
    if (((own ^ bytes[word]) & mask[word]) != 0) return false;
  }
  return decoded.size_bytes > 0 &&
         std::ranges::all_of(short_number_offsets, [record](std::size_t offset) {
           return static_cast<unsigned char>(record[offset]) < first_length_byte;
         });
}

const RecordPatterns::Decoded* RecordPatterns::find(std::string_view bytes) {
  if (bytes.size() < longest_record_bytes) return nullptr;
  for (std::size_t tried = 0; tried < patterns_.size(); ++tried) {
    const std::size_t position = (last_found_ + tried) % patterns_.size();
    if (!patterns_[position].matches(bytes)) continue;
    last_found_ = position;
    return &patterns_[position].decoded;
  }
  return nullptr;
}

void RecordPatterns::add(std::string_view record, const Decoded& decoded) {
  if (record.empty() || record.size() > longest_record_bytes) return;
  Pattern& pattern = patterns_[oldest_];
  last_found_ = oldest_;
  oldest_ = (oldest_ + 1) % patterns_.size();
  pattern.decoded = decoded;
  pattern.decoded.size_bytes = record.size();
  pattern.short_number_offsets.clear();
  std::memcpy(pattern.bytes.data(), record.data(), record.size());
  pattern.mask = {};
  const std::span<std::byte> mask = std::as_writable_bytes(std::span(pattern.mask));
  std::ranges::fill(mask.first(record.size()), std::byte{0xff});
  for (const RecordNumber& number : decoded.numbers) {
    const auto head = static_cast<unsigned char>(record[number.offset]);
    if (head < first_length_byte) {
      mask[number.offset] = {};
      pattern.short_number_offsets.push_back(number.offset);
    } else {
      std::ranges::fill(mask.subspan(number.offset + 1, 1U << (head - first_length_byte)),
                        std::byte());
    }
  }
}

}  // namespace tilescope::formats::debug_info
