#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

namespace tilescope {

inline std::int64_t sum_of_tiles(std::span<const std::int64_t> by_tile) {
  return std::reduce(by_tile.begin(), by_tile.end());
}

/// How many tiles have any.
inline std::int64_t active_tiles(std::span<const std::int64_t> by_tile) {
  return std::ranges::count_if(by_tile, [](std::int64_t value) { return value > 0; });
}

}  // namespace tilescope
