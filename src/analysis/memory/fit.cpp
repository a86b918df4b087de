#include "tilescope/analysis/memory/fit.hpp"

#include <algorithm>
#include <numeric>

namespace tilescope {

Fit check_fit(const Target& target, const TileMemory& memory) {
  const BytesByTile& needed = memory.total_including_gaps;
  const auto sum = [](const BytesByTile& values) {
    return std::reduce(values.begin(), values.end());
  };
  Fit fit{.limit = target.bytes_per_tile,
          .total = sum(memory.total),
          .total_including_gaps = sum(needed)};
  for (TileId tile; tile.value < needed.size(); ++tile.value) {
    fit.fullest.push_back(tile);
    if (needed[tile.value] > fit.limit) ++fit.tiles_over;
  }
  std::ranges::stable_sort(fit.fullest, std::greater(),
                           [&](TileId tile) { return needed[tile.value]; });
  fit.fullest_bytes = needed.at(fit.fullest.at(0).value);
  if (!memory.always_live.empty()) fit.always_live = sum(memory.always_live);
  return fit;
}

}  // namespace tilescope
