#include "analysis/trace/tile_checkpoints.hpp"

#include <algorithm>
#include <array>
#include <bitset>

#include "core/parallel.hpp"
#include "core/vectorised.hpp"
#include "model/tile_clocks.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

/// For tiles that all differ. Where neighbours agree, checkpoints take far less.
constexpr std::size_t checkpoint_budget_bytes = 128U << 20U;
constexpr std::size_t checkpoint_bytes_per_tile = 5;
constexpr std::size_t least_checkpoint_interval = 32;

/// Where a tile has spent longer in `kind`, that becomes its kind. It clears `spent`.
TILESCOPE_VECTORISED void keep_longer(std::span<Cycles> spent, Cycles kind,
                                      std::span<Cycles> longest, std::span<Cycles> kinds) {
  Cycles* __restrict own = spent.data();
  Cycles* __restrict most = longest.data();
  Cycles* __restrict main_kind = kinds.data();
  for (std::size_t tile = 0; tile < spent.size(); ++tile) {
    main_kind[tile] = own[tile] > most[tile] ? kind : main_kind[tile];
    most[tile] = std::max(most[tile], own[tile]);
    own[tile] = 0;
  }
}

TILESCOPE_VECTORISED void take_off(std::span<const Cycles> part, std::span<Cycles> whole) {
  const Cycles* __restrict taken = part.data();
  Cycles* __restrict left = whole.data();
  for (std::size_t tile = 0; tile < whole.size(); ++tile) left[tile] -= taken[tile];
}

/// Takes one IPU's tiles through its steps.
class CheckpointWriter {
 public:
  explicit CheckpointWriter(const Trace& trace)
      : lists_(trace.lists), clocks_(trace.tiles_per_ipu), saved_clocks_(trace.tiles_per_ipu) {
    spent_.fill(saved_clocks_);
  }

  void advance(CycleListId list, StepKind kind) {
    if (kind != StepKind::InternalSync)
      lists_[list].add_to(spent_.at(static_cast<std::size_t>(kind)));
    is_spent_.set(static_cast<std::size_t>(kind));
    latest_ = std::max(latest_, clocks_.advance(lists_, list, is_sync(kind)).latest_end);
  }

  void save_checkpoint() {
    const std::span<const Cycles> clocks = clocks_.by_tile(lists_);
    if (!result_.clocks.empty()) save_main_kinds(clocks);
    std::ranges::copy(clocks, saved_clocks_.begin());
    const CycleListId saved = result_.saved.add(clocks);
    result_.clocks.push_back(saved);
    result_.bounds.push_back({result_.saved[saved].header().base, latest_});
  }

  TileCheckpoints::Ipu finish() {
    save_checkpoint();
    result_.saved.finish();
    return std::move(result_);
  }

 private:
  void save_main_kinds(std::span<const Cycles> clocks) {
    find_internal_syncs(clocks);
    std::vector<Cycles> kinds(clocks.size());
    std::vector<Cycles>& longest = spent_.front();
    for (std::size_t kind = 1; kind < step_kind_count; ++kind) {
      if (is_spent_.test(kind))
        keep_longer(spent_.at(kind), static_cast<Cycles>(kind), longest, kinds);
    }
    result_.main_kinds.push_back(result_.saved.add(kinds));
    std::ranges::fill(longest, 0);
    is_spent_.reset();
  }

  /// Every tile is in each of these, so they are not summed. They are what the other kinds leave.
  void find_internal_syncs(std::span<const Cycles> clocks) {
    constexpr auto internal = static_cast<std::size_t>(StepKind::InternalSync);
    if (!is_spent_.test(internal)) return;
    std::vector<Cycles>& rest = spent_.at(internal);
    std::ranges::copy(clocks, rest.begin());
    take_off(saved_clocks_, rest);
    for (std::size_t kind = 0; kind < step_kind_count; ++kind) {
      if (kind != internal && is_spent_.test(kind)) take_off(spent_.at(kind), rest);
    }
  }

  const CycleLists& lists_;
  TileClocks clocks_;
  Cycles latest_ = 0;
  /// At the last checkpoint.
  std::vector<Cycles> saved_clocks_;
  /// Since then, by kind and tile.
  std::array<std::vector<Cycles>, step_kind_count> spent_;
  std::bitset<step_kind_count> is_spent_;
  TileCheckpoints::Ipu result_;
};

TileCheckpoints make_tile_checkpoints(const PoplarReport& report, const Progress& progress) {
  const std::shared_ptr<const Timeline> timeline = timeline_of(report, progress);
  const Trace& trace = *timeline->trace;
  const std::size_t bytes_of_every_step =
      trace.slices.size() * trace.tiles_per_ipu * checkpoint_bytes_per_tile;
  TileCheckpoints checkpoints{
      .ipus = std::vector<TileCheckpoints::Ipu>(trace.ipus),
      .interval =
          std::max(least_checkpoint_interval, (bytes_of_every_step / checkpoint_budget_bytes) + 1)};
  if (!trace.has_tile_cycles()) return checkpoints;
  const auto follow_ipu = [&](std::size_t, std::size_t ipu) {
    const std::vector<Timeline::Ipu::Entry>& entries = timeline->ipus[ipu].entries;
    CheckpointWriter writer(trace);
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
      if (entry % checkpoints.interval == 0) {
        progress.throw_if_cancelled();
        writer.save_checkpoint();
      }
      writer.advance(entries[entry].cycles, trace.steps[entries[entry].step.value].kind);
    }
    checkpoints.ipus[ipu] = writer.finish();
  };
  for_each_in_parallel(trace.ipus, "Following the tiles", progress, follow_ipu);
  return checkpoints;
}

}  // namespace

std::shared_ptr<const TileCheckpoints> tile_checkpoints_of(const PoplarReport& report,
                                                           const Progress& progress) {
  return indexed(report, "tile checkpoints", progress, make_tile_checkpoints);
}

}  // namespace tilescope
