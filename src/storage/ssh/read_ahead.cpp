#include "storage/ssh/read_ahead.hpp"

#include <algorithm>

namespace tilescope::storage {
namespace {

constexpr std::size_t most_scans = 12;
/// A table's pages may have a few of another's between them.
constexpr std::uint64_t widest_gap = 4;
constexpr std::uint64_t fewest_blocks = 2;
constexpr std::uint64_t most_blocks = 384;

}  // namespace

std::uint64_t ReadAhead::blocks_from(std::uint64_t block) {
  auto scan = std::ranges::find_if(scans_, [block](const Scan& known) {
    return block + 1 >= known.last && block <= known.last + widest_gap;
  });
  if (scan == scans_.end()) {
    if (scans_.size() == most_scans) scans_.pop_back();
    scan = scans_.insert(scans_.end(), {block, block});
  }
  scan->last = std::max(scan->last, block);
  const std::uint64_t length = scan->last - scan->first;
  std::rotate(scans_.begin(), scan, scan + 1);
  return std::min(fewest_blocks + length, ceiling_);
}

void ReadAhead::arrived(std::uint64_t blocks, std::chrono::nanoseconds latency) {
  quickest_ = std::min(quickest_, latency);
  const bool queued = latency > (2 * quickest_) + std::chrono::milliseconds(250);
  ceiling_ =
      std::clamp(queued ? ceiling_ - std::min(ceiling_, (blocks + 1) / 2) : ceiling_ + blocks,
                 4 * fewest_blocks, most_blocks);
}

}  // namespace tilescope::storage
