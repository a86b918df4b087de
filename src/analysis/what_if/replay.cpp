#include "analysis/what_if/replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tilescope/core/parallel.hpp"

namespace tilescope {

Bytes Replay::Edit::size_after(Bytes size) const {
  // Far above any tile's memory, and far enough below the largest integer to be summed.
  constexpr double largest_piece = 1e12;
  if (scale == 1) return size;
  return static_cast<Bytes>(std::min(std::ceil(static_cast<double>(size) * scale), largest_piece));
}

Replay::Replay(const Report& report, const Progress& progress)
    : progress_(progress),
      target_(*report.target()),
      totals_(*report.variable_totals(progress)),
      liveness_(*report.liveness(progress)),
      spread_(target_.described_ipus()) {
  edits_.reserve(totals_.entries.size());
  for (const VariableTotals::Entry& entry : totals_.entries)
    edits_.push_back({liveness_.ranges(entry.eq_class)});
}

void Replay::apply(const Change& change, const effects::Effect& effect) {
  for (std::size_t index = 0; index < effect.entries.size(); ++index) {
    const EntryId id = effect.entries[index];
    Edit& edit = edits_[id.value];
    switch (change.action) {
      case Change::Action::Halve:
        edit.scale /= 2;
        break;
      case Change::Action::Remove:
        edit.scale = 0;
        break;
      case Change::Action::ScaleMicroBatch:
        edit.scale *= change.scale;
        break;
      case Change::Action::Spread:
        if (!edit.spread) spread_[totals_[id].ipu.value].push_back(id);
        edit.spread = true;
        break;
      case Change::Action::Recompute:
      case Change::Action::Offload:
        edit.lifetime = effect.lifetimes[index];
        break;
    }
  }
}

void Replay::sum_sizes() {
  sizes_after_.assign(edits_.size(), 0);
  if (std::ranges::all_of(edits_, [](const Edit& edit) { return edit.scale == 1; })) {
    std::ranges::transform(totals_.entries, sizes_after_.begin(), &VariableTotals::Entry::size);
    return;
  }
  // An entry is on one IPU, so the workers never add to the same sum.
  for_each_in_parallel(spread_.size(), "Replaying", progress_, [&](std::size_t, std::size_t ipu) {
    for (const TilePieces& pieces :
         std::span(totals_.by_tile).subspan(ipu * target_.tiles_per_ipu, target_.tiles_per_ipu)) {
      pieces.for_each([&](EntryId entry, Bytes size) {
        sizes_after_[entry.value] += edits_[entry.value].size_after(size);
      });
    }
  });
}

template <typename Visit>
void Replay::for_each_piece(TileId tile, Visit visit) const {
  totals_.by_tile[tile.value].for_each([&](EntryId entry, Bytes size) {
    const Edit& edit = edits_[entry.value];
    if (!edit.spread) visit(entry, edit.size_after(size));
  });
  // A spread variable is dealt out in whole multiples of its alignment.
  const Bytes tiles = target_.tiles_per_ipu;
  for (const EntryId entry : spread_[target_.ipu_of(tile).value]) {
    const Bytes grain = totals_[entry].alignment;
    const Bytes grains = (size_after(entry) + grain - 1) / grain;
    visit(entry, grain * ((grains / tiles) + (tile.value % tiles < grains % tiles ? 1 : 0)));
  }
}

std::vector<Bytes> Replay::peaks() {
  sum_sizes();
  std::vector<Bytes> peaks(totals_.by_tile.size());
  std::vector<LivePeak> meters(worker_count(), LivePeak(liveness_));
  for_each_in_parallel(
      peaks.size(), "Replaying", progress_, [&](std::size_t worker, std::size_t tile) {
        LivePeak& meter = meters[worker];
        for_each_piece({static_cast<std::uint32_t>(tile)}, [&](EntryId entry, Bytes size) {
          meter.add_over(edits_[entry.value].lifetime, size);
        });
        peaks[tile] = meter.measure(true);
      });
  return peaks;
}

std::vector<Bytes> Replay::live_at_peak(TileId tile) const {
  std::vector<Bytes> live(std::size_t{liveness_.step_count()} + 1);
  for_each_piece(tile, [&](EntryId entry, Bytes size) {
    for (const StepRange& range : edits_[entry.value].lifetime) {
      live[range.from.value] += size;
      live[range.to.value] -= size;
    }
  });
  std::partial_sum(live.begin(), live.end(), live.begin());
  const StepId peak{static_cast<std::uint32_t>(std::ranges::max_element(live) - live.begin())};
  std::vector<Bytes> by_entry(edits_.size());
  for_each_piece(tile, [&](EntryId entry, Bytes size) {
    for (const StepRange& range : edits_[entry.value].lifetime) {
      if (range.from <= peak && peak < range.to) by_entry[entry.value] += size;
    }
  });
  return by_entry;
}

std::shared_ptr<const std::vector<Bytes>> live_peaks_of(const Report& report,
                                                        const Progress& progress) {
  return report.derived<std::vector<Bytes>>("live peaks", progress, [&](const Progress& shared) {
    return Replay(report, shared).peaks();
  });
}

}  // namespace tilescope
