#pragma once

#include <cstdint>

namespace tilescope {

/// The environment's TILESCOPE_INDEX_MIB, or else 4 GiB.
std::uint64_t default_index_limit_bytes();

/// How much of what is read from a report is kept, on disk and in memory. It changes no answer.
struct StoreOptions {
  /// The index keeps what was derived from large reports in the user's cache.
  bool use_index = true;
  /// Of all reports together. The entries longest unused make room. 0 turns the index off.
  std::uint64_t index_limit_bytes = default_index_limit_bytes();
  /// A smaller report is read about as fast as an index would be.
  std::uint64_t smallest_indexed_bytes = 16U << 20U;
  /// The most that a report's index may take, as a share of the report's size.
  double index_share = 0.2;
  /// All that is loaded from a report of up to this size stays in memory.
  std::uint64_t keep_all_up_to_bytes = 1U << 30U;
  /// The budget in memory of a larger one, as a share of its size. The work itself needs a little
  /// more, and a quarter is meant to be enough for both.
  double memory_share = 0.17;
};

}  // namespace tilescope
