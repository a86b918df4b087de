#include "analysis/pipeline/watched_tiles.hpp"

#include <algorithm>
#include <numeric>

namespace tilescope {

WatchedTiles::WatchedTiles(const LayerCosts& costs)
    : costs_(costs),
      memory_{.layers = std::vector<LayerCost>(costs.layers.size()),
              .is_training = costs.is_training,
              .budget = costs.budget},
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
          .first(std::min(unwatched_.size(), std::max(fewest_added, memory_.shared.size() / 2)));
  const auto add = [&](const BytesByTile& all, BytesByTile& watched) {
    if (all.empty()) return;
    for (const std::size_t tile : added) watched.push_back(all[tile]);
  };
  for (const auto list : {&LayerCosts::shared, &LayerCosts::input, &LayerCosts::room_for_code})
    add(costs_.*list, memory_.*list);
  for (std::size_t layer = 0; layer < costs_.layers.size(); ++layer) {
    for (const auto list : {&LayerCost::resident, &LayerCost::held, &LayerCost::working,
                            &LayerCost::passed, &LayerCost::code})
      add(costs_.layers[layer].*list, memory_.layers[layer].*list);
  }
  unwatched_.erase(unwatched_.begin(), unwatched_.begin() + std::ssize(added));
}

}  // namespace tilescope
