#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/cycle_list.hpp"

namespace tilescope {

/// A move is a step together with all that the IPU has done since its tiles last met in a sync.
/// When a move comes again, every tile starts and ends it at the same time after that sync. Each
/// IPU numbers its own moves from 0.
using MoveId = Id<struct MoveTag>;

/// The clocks of one IPU's tiles, as they go through its steps.
///
/// A loop or a function makes the same moves many times, and each is worked out tile by tile only
/// the first time. That is possible because tiles always leave a sync of the whole IPU in the same
/// order, a few cycles apart. Those delays are called the skew here.
class TileClocks {
 public:
  explicit TileClocks(std::size_t tiles) : clocks_(tiles), skews_{clocks_} {}

  /// Returns when the step's active tiles start and end.
  CycleList::StartsAndEnds advance(const CycleLists& lists, CycleListId list, bool is_sync);
  /// Of the last step. Empty past the limit on what is remembered.
  [[nodiscard]] std::optional<MoveId> move() const { return move_; }
  /// After the last step.
  std::span<const Cycles> by_tile(const CycleLists& lists);

 private:
  /// Names the state of the clocks, counted from `origin_`. The lowest values stand for the skews,
  /// and the others for the state after each move.
  using Arrangement = Id<struct ArrangementTag>;

  struct Move {
    /// The arrangement before it, its list of cycles, and whether it is a sync.
    std::uint64_t key = 0;
    /// From `origin_`.
    CycleList::StartsAndEnds times;
    Arrangement after;
    /// The move that came next the last time, or until one has, itself.
    MoveId last_follower;
  };

  [[nodiscard]] std::optional<MoveId> find(std::uint64_t key) const;
  CycleList::StartsAndEnds repeat(MoveId id, CycleListId list);
  /// Returns the arrangement after it, which is its own unless it ends in `skew`.
  Arrangement remember(std::uint64_t key, const CycleList::StartsAndEnds& times,
                       std::optional<Arrangement> skew);
  void go_to(MoveId next);
  /// The skew of the clocks, just after `sync`. Empty for a new one that there is no room for.
  std::optional<Arrangement> find_skew(const CycleList::StartsAndEnds& sync);

  /// A repeated move leaves these as they are. `by_tile` brings them up to date: it starts again
  /// from `skew_to_restore_`, and adds the lists in `pending_`.
  std::vector<Cycles> clocks_;
  std::optional<Arrangement> skew_to_restore_;
  std::vector<CycleListId> pending_;

  /// When the first tile left the last sync that ended in a known skew.
  Cycles origin_ = 0;
  std::optional<Arrangement> arrangement_ = Arrangement();
  std::optional<MoveId> move_;
  std::vector<std::vector<Cycles>> skews_;
  std::vector<Move> moves_;
  /// By key, the moves that cannot always be found as a last follower.
  std::unordered_map<std::uint64_t, MoveId> branches_;
};

/// What was worked out for each move, so that its next time costs nothing.
template <typename Value>
class ByMove {
 public:
  /// Null until one is kept.
  [[nodiscard]] const Value* find(std::optional<MoveId> move) const {
    if (!move || move->value >= positions_.size() || positions_[move->value] == 0) return nullptr;
    return &values_[positions_[move->value] - 1];
  }
  void keep(std::optional<MoveId> move, const Value& value) {
    if (!move) return;
    if (move->value >= positions_.size()) positions_.resize(move->value + 1);
    values_.push_back(value);
    positions_[move->value] = static_cast<std::uint32_t>(values_.size());
  }

 private:
  /// By MoveId: one more than its position in `values_`, or 0.
  std::vector<std::uint32_t> positions_;
  std::vector<Value> values_;
};

}  // namespace tilescope
