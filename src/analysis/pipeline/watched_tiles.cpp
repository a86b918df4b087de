#include "analysis/pipeline/watched_tiles.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"
#include "core/ranges.hpp"

namespace tilescope {

WatchedTiles::WatchedTiles(const LayerCosts& costs)
    : costs_(costs),
      memory_{.layers = std::vector<LayerCost>(costs.layers.size()),
              .is_training = costs.is_training,
              .budget = costs.budget},
      latest_(memory_),
      unwatched_(costs.shared.size()) {
  std::iota(unwatched_.begin(), unwatched_.end(), 0);
  BytesByTile headrooms(costs.shared.size());
  for (const LayerCost& layer : costs.layers)
    std::ranges::transform(headrooms, layer.resident, headrooms.begin(), std::minus());
  add_fullest(headrooms);
}

void WatchedTiles::add_fullest(const BytesByTile& headrooms) {
  constexpr std::size_t fewest_added = 16;
  std::ranges::stable_sort(unwatched_, {}, [&](std::size_t tile) { return headrooms[tile]; });
  const auto added =
      std::span(unwatched_)
          .first(std::min(unwatched_.size(), std::max(fewest_added, memory_.shared.size())));
  const auto add = [&](const BytesByTile& all, BytesByTile& latest, BytesByTile& watched) {
    if (all.empty()) return;
    latest = each_of(added, [&](std::size_t tile) { return all[tile]; });
    append(watched, latest);
  };
  for (const auto list : {&LayerCosts::shared, &LayerCosts::input, &LayerCosts::room_for_code})
    add(costs_.*list, latest_.*list, memory_.*list);
  for_each_stretch_in_parallel(costs_.layers.size(), 128, [&](std::size_t first, std::size_t end) {
    for (std::size_t layer = first; layer < end; ++layer) {
      for (const auto list : {&LayerCost::resident, &LayerCost::held, &LayerCost::working,
                              &LayerCost::passed, &LayerCost::code})
        add(costs_.layers[layer].*list, latest_.layers[layer].*list, memory_.layers[layer].*list);
    }
  });
  unwatched_.erase(unwatched_.begin(), unwatched_.begin() + std::ssize(added));
}

}  // namespace tilescope
