#include "analysis/what_if/replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/indexed.hpp"
#include "tilescope/core/parallel.hpp"

namespace tilescope {

namespace {

inline Bytes scaled_size(Bytes size, double scale) {
  // Far above any tile's memory, and far enough below the largest integer to be summed.
  constexpr double largest_piece = 1e12;
  const double exact = std::min(static_cast<double>(size) * scale, largest_piece);
  const auto whole = static_cast<Bytes>(exact);
  return whole + (static_cast<double>(whole) < exact ? 1 : 0);
}

}  // namespace

/// Most of an edit, in a form that needs no branch and no second look-up.
struct Replay::ShortEdit {
  /// Its first range. Empty if it has none.
  StepRange range;
  double scale = 1;
};

Bytes Replay::Edit::size_after(Bytes size) const {
  return scaled_size(size, scale);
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
  if (!sizes_after_.empty()) return;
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
  for_each_spread(tile, visit);
}

template <typename Visit>
void Replay::for_each_spread(TileId tile, Visit visit) const {
  // A spread variable is dealt out in whole multiples of its alignment.
  const Bytes tiles = target_.tiles_per_ipu;
  for (const EntryId entry : spread_[target_.ipu_of(tile).value]) {
    const Bytes grain = totals_[entry].alignment;
    const Bytes grains = (size_after(entry) + grain - 1) / grain;
    visit(entry, grain * ((grains / tiles) + (tile.value % tiles < grains % tiles ? 1 : 0)));
  }
}

/// Measures one tile after another. The pieces are unpacked first, so that the processor can wait
/// for the memory of many at once.
class Replay::Meter {
 public:
  Meter(const Replay& replay, const std::vector<ShortEdit>& short_edits,
        const std::vector<std::uint8_t>& has_more_ranges)
      : replay_(&replay),
        short_edits_(short_edits),
        has_more_ranges_(has_more_ranges),
        live_(replay.liveness_) {}

  Bytes peak_of(TileId tile) {
    pieces_.clear();
    replay_->totals_.by_tile[tile.value].for_each(
        [this](EntryId entry, Bytes size) { pieces_.emplace_back(entry, size); });
    for (const auto& [entry, size] : pieces_) {
      const ShortEdit& edit = short_edits_[entry.value];
      const Bytes size_after = scaled_size(size, edit.scale);
      live_.add_range(edit.range, size_after);
      if (has_more_ranges_[entry.value] != 0) [[unlikely]]
        live_.add_over(replay_->edits_[entry.value].lifetime.subspan(1), size_after);
    }
    replay_->for_each_spread(tile, [this](EntryId entry, Bytes size) {
      live_.add_over(replay_->edits_[entry.value].lifetime, size);
    });
    return live_.measure(true);
  }

 private:
  const Replay* replay_;
  std::span<const ShortEdit> short_edits_;
  std::span<const std::uint8_t> has_more_ranges_;
  LivePeak live_;
  std::vector<std::pair<EntryId, Bytes>> pieces_;
};

std::vector<Bytes> Replay::peaks() {
  if (std::ranges::any_of(edits_, &Edit::spread)) sum_sizes();
  std::vector<ShortEdit> short_edits(edits_.size());
  std::vector<std::uint8_t> has_more_ranges(edits_.size());
  for (std::size_t entry = 0; entry < edits_.size(); ++entry) {
    const Edit& edit = edits_[entry];
    if (edit.spread || edit.lifetime.empty()) continue;
    short_edits[entry] = {edit.lifetime.front(), edit.scale};
    has_more_ranges[entry] = edit.lifetime.size() > 1 ? 1 : 0;
  }
  std::vector<Bytes> peaks(totals_.by_tile.size());
  std::vector<std::unique_ptr<Meter>> meters(worker_count());
  for_each_in_parallel(
      peaks.size(), "Replaying", progress_, [&](std::size_t worker, std::size_t tile) {
        if (!meters[worker])
          meters[worker] = std::make_unique<Meter>(*this, short_edits, has_more_ranges);
        peaks[tile] = meters[worker]->peak_of({static_cast<std::uint32_t>(tile)});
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
  return indexed<std::vector<Bytes>>(report, "live peaks", progress, [&](const Progress& shared) {
    return Replay(report, shared).peaks();
  });
}

}  // namespace tilescope
