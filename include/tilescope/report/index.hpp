#pragma once

#include <cstdint>

// The index keeps what was derived from large reports in the user's cache. It changes no answer.
namespace tilescope {

/// The environment's TILESCOPE_INDEX_MIB, or else 4 GiB.
std::uint64_t default_index_limit_bytes();

struct IndexOptions {
  bool enabled = true;
  /// Of all reports together. The entries longest unused make room. 0 turns the index off.
  std::uint64_t limit_bytes = default_index_limit_bytes();
  /// A smaller report is read about as fast as an index would be.
  std::uint64_t smallest_report_bytes = 16U << 20U;
  /// Of a report's own size.
  double largest_share = 0.2;
};

[[nodiscard]] IndexOptions index_options();
/// They apply to reports that are opened from now on.
void set_index_options(const IndexOptions& options);

/// Of the index, of the files unpacked from archives, and of the parts of remote files.
[[nodiscard]] std::uint64_t cache_bytes();
void clear_cache();

}  // namespace tilescope
