#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "model/cycle_list.hpp"

namespace tilescope::formats::profile {

/// What is wrong with a blob. The caller knows which table it came from.
class BlobError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Values = std::vector<std::int64_t>;

/// No size or count in a report comes near this, and sums of such values cannot overflow.
inline constexpr std::int64_t largest_value = std::int64_t{1} << 40;

/// Base 128, most significant group first; the high bit marks the last byte of a number.
Values decode_varints(std::string_view blob);

/// A varint list read as blocks: a header h, then h >> 1 literals if h is odd, or else one value
/// to repeat h >> 1 times. A list of more than `most` values is refused before it is expanded.
Values decode_run_lengths(std::string_view blob, std::size_t most);

/// Reads one such list after another, into the same memory.
class RunDecoder {
 public:
  /// The list, of exactly `count` values, with equal neighbours as one run. Valid until the next.
  std::span<const CycleLists::Run> decode(std::string_view blob, std::size_t count);

 private:
  std::vector<CycleLists::Run> room_;
};

/// The sum of positions [first, end) of a run-length list of exactly `count` values, without
/// expanding it.
std::int64_t sum_run_lengths(std::string_view blob, std::size_t count, std::size_t first,
                             std::size_t end);

/// For a blob whose encoding no real file has shown: each of the two readings that gives exactly
/// `count` values, run lengths first.
std::vector<Values> possible_readings(std::string_view blob, std::size_t count);

/// Throws BlobError unless they are equal.
void expect_length(std::size_t length, std::size_t expected);

}  // namespace tilescope::formats::profile
