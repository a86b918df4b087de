#include "formats/profile/blobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tilescope::formats::profile {
namespace {

[[gnu::always_inline]] inline std::int64_t take_varint(std::string_view& blob) {
  std::int64_t value = 0;
  while (!blob.empty()) {
    const auto byte = static_cast<unsigned char>(blob.front());
    blob.remove_prefix(1);
    value = (value * 128) + (byte & 0x7f);
    if (value > largest_value) throw BlobError("a number is too large");
    if (byte >= 0x80) return value;
  }
  throw BlobError("it ends inside a number");
}

/// Calls visit(position, repeats, value) for each run, and returns the list's length.
template <typename Visit>
std::size_t for_each_run(std::string_view blob, std::size_t most, const Visit& visit) {
  std::size_t position = 0;
  while (!blob.empty()) {
    const auto header = static_cast<std::size_t>(take_varint(blob));
    const std::size_t count = header / 2;
    if (count > most - position) throw BlobError(fmt::format("it has more than {} values", most));
    const bool is_repeat = header % 2 == 0;
    const std::size_t values = is_repeat ? 1 : count;
    // With only one call of it, the compiler puts `visit` inside the loop.
    for (std::size_t i = 0; i < values; ++i)
      visit(position + i, is_repeat ? count : 1, take_varint(blob));
    position += count;
  }
  return position;
}

}  // namespace

Values decode_varints(std::string_view blob) {
  Values values;
  values.reserve(blob.size());
  while (!blob.empty()) values.push_back(take_varint(blob));
  return values;
}

Values decode_run_lengths(std::string_view blob, std::size_t most) {
  Values values;
  for_each_run(blob, most, [&](std::size_t, std::size_t repeats, std::int64_t value) {
    values.insert(values.end(), repeats, value);
  });
  return values;
}

std::vector<CycleLists::Run> decode_runs(std::string_view blob, std::size_t count) {
  // Each run takes a byte and a tile at least.
  std::vector<CycleLists::Run> runs(std::min(blob.size(), count));
  std::size_t used = 0;
  std::int64_t last_value = -1;
  const auto add = [&](std::size_t, std::size_t repeats, std::int64_t value) {
    if (repeats == 0) return;
    if (std::exchange(last_value, value) != value) ++used;
    runs[used - 1].tiles += repeats;
    runs[used - 1].cycles = value;
  };
  expect_length(for_each_run(blob, count, add), count);
  runs.resize(used);
  return runs;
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
