#include "tilescope/analysis/liveness/tile_peak.hpp"

#include <algorithm>

namespace tilescope {

TilePeak tile_peak(const Report& report, TileId tile, const Progress& progress) {
  const LivenessCurve curve = liveness_curve(report, Scope(tile), progress);
  return {tile, curve.peak, curve.always_live + curve.peak_bytes(),
          live_variables(report, curve.scope, curve.peak, progress)};
}

std::vector<PeakPart> peak_by_use(const TilePeak& peak, const VariableRoles& roles) {
  std::map<MemoryUse, Bytes> sums;
  for (const LiveVariable& variable : peak.live)
    sums[roles.of(variable.unlowered, variable.category, variable.eq_class).use] += variable.size;
  std::vector<PeakPart> parts;
  for (const auto& [use, bytes] : sums) {
    if (bytes > 0) parts.push_back({use, bytes});
  }
  std::ranges::stable_sort(parts, std::greater(), &PeakPart::bytes);
  return parts;
}

}  // namespace tilescope
