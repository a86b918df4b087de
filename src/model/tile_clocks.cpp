#include "model/tile_clocks.hpp"

#include <algorithm>
#include <utility>

#include "core/vectorised.hpp"

namespace tilescope {
namespace {

constexpr std::uint32_t most_skews = 64;
/// They take 12 MiB.
constexpr std::size_t most_moves = 1U << 18U;

CycleList::StartsAndEnds shifted(const CycleList::StartsAndEnds& times, Cycles by) {
  const bool has_active_tiles = times.latest_end != 0;
  if (!has_active_tiles) return times;
  return {times.earliest_start + by, times.latest_start + by, times.earliest_end + by,
          times.latest_end + by};
}

TILESCOPE_VECTORISED bool has_skew(std::span<const Cycles> clocks, Cycles earliest,
                                   std::span<const Cycles> skew) {
  constexpr std::size_t tiles_at_once = 128;
  const Cycles* const clock = clocks.data();
  const Cycles* const delay = skew.data();
  for (std::size_t first = 0; first < clocks.size(); first += tiles_at_once) {
    Cycles differences = 0;
    const std::size_t end = std::min(clocks.size(), first + tiles_at_once);
    for (std::size_t tile = first; tile < end; ++tile)
      differences |= clock[tile] - earliest - delay[tile];
    if (differences != 0) return false;
  }
  return true;
}

}  // namespace

CycleList::StartsAndEnds TileClocks::advance(const CycleLists& lists, CycleListId list,
                                             bool is_sync) {
  std::optional<std::uint64_t> key;
  if (arrangement_) {
    key = (std::uint64_t{arrangement_->value} << 33U) | (std::uint64_t{list.value} << 1U) |
          (is_sync ? 1U : 0U);
    if (const std::optional<MoveId> known = find(*key)) return repeat(*known, list);
  }
  by_tile(lists);
  const CycleList cycles = lists[list];
  const CycleList::StartsAndEnds times = cycles.advance(clocks_);
  const bool all_met = is_sync && cycles.header().active_tiles == clocks_.size() &&
                       times.latest_start <= times.earliest_end;
  const std::optional<Arrangement> skew = all_met ? find_skew(times) : std::nullopt;
  if (key && moves_.size() < most_moves) {
    arrangement_ = remember(*key, times, skew);
  } else {
    arrangement_ = skew;
    move_.reset();
  }
  if (skew) origin_ = times.earliest_end;
  return times;
}

std::span<const Cycles> TileClocks::by_tile(const CycleLists& lists) {
  if (skew_to_restore_) {
    std::ranges::transform(skews_[skew_to_restore_->value], clocks_.begin(),
                           [origin = origin_](Cycles skew) { return origin + skew; });
    skew_to_restore_.reset();
  }
  for (const CycleListId list : pending_) lists[list].add_to(clocks_);
  pending_.clear();
  return clocks_;
}

std::optional<MoveId> TileClocks::find(std::uint64_t key) const {
  if (move_) {
    const MoveId likely = moves_[move_->value].last_follower;
    if (moves_[likely.value].key == key) return likely;
  }
  const auto found = branches_.find(key);
  if (found == branches_.end()) return std::nullopt;
  return found->second;
}

CycleList::StartsAndEnds TileClocks::repeat(MoveId id, CycleListId list) {
  const Move& move = moves_[id.value];
  const CycleList::StartsAndEnds times = shifted(move.times, origin_);
  if (move.after.value < most_skews) {
    origin_ = times.earliest_end;
    skew_to_restore_ = move.after;
    pending_.clear();
  } else {
    pending_.push_back(list);
  }
  arrangement_ = move.after;
  go_to(id);
  return times;
}

TileClocks::Arrangement TileClocks::remember(std::uint64_t key,
                                             const CycleList::StartsAndEnds& times,
                                             std::optional<Arrangement> skew) {
  const MoveId id{static_cast<std::uint32_t>(moves_.size())};
  // Many moves lead to one skew. Any other arrangement has one, whose follower this becomes.
  if (arrangement_ < Arrangement{most_skews}) branches_.emplace(key, id);
  moves_.push_back(
      {key, shifted(times, -origin_), skew.value_or(Arrangement{most_skews + id.value}), id});
  go_to(id);
  return moves_.back().after;
}

void TileClocks::go_to(MoveId next) {
  if (move_) {
    const MoveId before = std::exchange(moves_[move_->value].last_follower, next);
    if (before != next && before != *move_) branches_.try_emplace(moves_[before.value].key, before);
  }
  move_ = next;
}

std::optional<TileClocks::Arrangement> TileClocks::find_skew(const CycleList::StartsAndEnds& sync) {
  const Cycles earliest = sync.earliest_end;
  // The first skew is none at all, as at the start.
  if (sync.latest_end == earliest) return Arrangement();
  const auto found = std::ranges::find_if(
      skews_, [&](const std::vector<Cycles>& skew) { return has_skew(clocks_, earliest, skew); });
  const Arrangement position{static_cast<std::uint32_t>(found - skews_.begin())};
  if (found != skews_.end()) return position;
  if (skews_.size() == most_skews) return std::nullopt;
  std::ranges::transform(clocks_, skews_.emplace_back(clocks_.size()).begin(),
                         [earliest](Cycles clock) { return clock - earliest; });
  return position;
}

}  // namespace tilescope
