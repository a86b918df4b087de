#include "formats/profile/blobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tilescope::formats::profile {
namespace {

/// Takes the numbers of a blob one after another. The last byte of each has its top bit set.
class Varints {
 public:
  explicit Varints(std::string_view blob)
      : at_(reinterpret_cast<const unsigned char*>(blob.data())), end_(at_ + blob.size()) {}

  [[nodiscard]] bool has_more() const { return at_ != end_; }

  [[gnu::always_inline]] std::int64_t take() {
    // Most have one byte or two, in no order that a branch could predict.
    if (end_ - at_ >= 2 && (at_[0] | at_[1]) >= last_byte_mark) [[likely]] {
      const unsigned both = ((at_[0] & 0x7fU) << 7U) | (at_[1] & 0x7fU);
      const unsigned spare_bytes = at_[0] / last_byte_mark;
      at_ += 2 - spare_bytes;
      return both >> (7 * spare_bytes);
    }
    std::int64_t value = 0;
    while (has_more()) {
      const unsigned byte = *at_++;
      value = (value * 128) + (byte & 0x7fU);
      if (value > largest_value) throw BlobError("a number is too large");
      if (byte >= last_byte_mark) return value;
    }
    throw BlobError("it ends inside a number");
  }

 private:
  static constexpr int last_byte_mark = 0x80;

  const unsigned char* at_;
  const unsigned char* end_;
};

[[noreturn]] void throw_too_many_values(std::size_t most) {
  throw BlobError(fmt::format("it has more than {} values", most));
}

/// Calls visit(position, repeats, value) for each run, and returns the list's length.
template <typename Visit>
[[gnu::always_inline]] inline std::size_t for_each_run(std::string_view blob, std::size_t most,
                                                       const Visit& visit) {
  std::size_t position = 0;
  for (Varints numbers(blob); numbers.has_more();) {
    const auto header = static_cast<std::size_t>(numbers.take());
    const std::size_t count = header / 2;
    if (count > most - position) throw_too_many_values(most);
    const std::size_t end = position + count;
    if (header % 2 == 0) {
      visit(position, count, numbers.take());
    } else {
      for (; position < end; ++position) visit(position, 1, numbers.take());
    }
    position = end;
  }
  return position;
}

}  // namespace

Values decode_varints(std::string_view blob) {
  Values values;
  values.reserve(blob.size());
  for (Varints numbers(blob); numbers.has_more();) values.push_back(numbers.take());
  return values;
}

Values decode_run_lengths(std::string_view blob, std::size_t most) {
  Values values;
  for_each_run(blob, most, [&](std::size_t, std::size_t repeats, std::int64_t value) {
    values.insert(values.end(), repeats, value);
  });
  return values;
}

std::span<const CycleLists::Run> RunDecoder::decode(std::string_view blob, std::size_t count) {
  // Each run takes a byte and a tile at least.
  room_.resize(std::max(room_.size(), std::min(blob.size(), count)));
  CycleLists::Run* next = room_.data();
  std::int64_t last_value = -1;
  const auto add = [&](std::size_t, std::size_t repeats, std::int64_t value) {
    if (repeats == 0) return;
    if (std::exchange(last_value, value) == value) {
      (next - 1)->tiles += repeats;
    } else {
      *next++ = {repeats, value};
    }
  };
  expect_length(for_each_run(blob, count, add), count);
  return {room_.data(), next};
}

std::int64_t sum_run_lengths(std::string_view blob, std::size_t count, std::size_t first,
                             std::size_t end) {
  std::int64_t sum = 0;
  const auto add = [&](std::size_t position, std::size_t repeats, std::int64_t value) {
    const std::size_t from = std::max(position, first);
    const std::size_t to = std::min(position + repeats, end);
    if (from < to) sum += value * static_cast<std::int64_t>(to - from);
  };
  expect_length(for_each_run(blob, count, add), count);
  return sum;
}

std::vector<Values> possible_readings(std::string_view blob, std::size_t count) {
  std::vector<Values> readings;
  for (const bool run_lengths : {true, false}) {
    try {
      Values values = run_lengths ? decode_run_lengths(blob, count) : decode_varints(blob);
      if (values.size() == count) readings.push_back(std::move(values));
    } catch (const BlobError&) {
      continue;
    }
  }
  return readings;
}

void expect_length(std::size_t length, std::size_t expected) {
  if (length != expected)
    throw BlobError(fmt::format("it has {} values where {} are expected", length, expected));
}

}  // namespace tilescope::formats::profile
