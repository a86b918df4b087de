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

/// Most of each edit, in a form that needs no second look-up. Indexed by EntryId.
struct Replay::Shortcuts {
  struct Short {
    /// Its first range. Empty if it has none, or is spread.
    StepRange range;
    double scale = 1;
  };

  std::vector<Short> edits;
  std::vector<std::uint8_t> has_more_ranges;
  std::vector<Bearing> bearings;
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

Replay::Bearing Replay::bearing_of(EntryId entry) const {
  const Edit& edit = edits_[entry.value];
  const std::span<const StepRange> today = liveness_.ranges(totals_[entry].eq_class);
  if (edit.lifetime.data() != today.data() || edit.lifetime.size() != today.size())
    return Bearing::NeedsReplay;
  if (edit.scale == 1 && !edit.spread) return Bearing::None;
  const bool is_always_live = today.size() == 1 && today.front().from.value == 0 &&
                              today.front().to.value == liveness_.step_count() &&
                              liveness_.step_count() > 0;
  return is_always_live ? Bearing::SameAtEveryStep : Bearing::NeedsReplay;
}

void Replay::sum_sizes() {
  sizes_after_.assign(edits_.size(), 0);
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
  Meter(const Replay& replay, const Shortcuts& shortcuts)
      : replay_(&replay),
        shortcuts_(&shortcuts),
        live_(replay.liveness_),
        growth_(replay.edits_.size()) {}

  Bytes peak_of(TileId tile, std::optional<Bytes> today) {
    pieces_.clear();
    replay_->totals_.by_tile[tile.value].for_each(
        [this](EntryId entry, Bytes size) { pieces_.emplace_back(entry, size); });
    const std::optional<Bytes> shift = shift_of(tile);
    return today && shift ? *today + *shift : replay(tile);
  }

  /// By EntryId: what scaling has added to it on the tiles so far.
  [[nodiscard]] const std::vector<Bytes>& growth() const { return growth_; }

 private:
  /// What the changes add to the tile at every step. Empty if that differs between steps.
  std::optional<Bytes> shift_of(TileId tile) {
    const Bearing* const bearings = shortcuts_->bearings.data();
    Bytes shift = 0;
    bool is_even = true;
    for (const auto& [entry, size] : pieces_) {
      if (bearings[entry.value] == Bearing::None) continue;
      const Edit& edit = replay_->edits_[entry.value];
      const Bytes growth = edit.size_after(size) - size;
      growth_[entry.value] += growth;
      shift += edit.spread ? -size : growth;
      is_even = is_even && bearings[entry.value] == Bearing::SameAtEveryStep;
    }
    replay_->for_each_spread(tile, [&](EntryId entry, Bytes size) {
      shift += size;
      is_even = is_even && bearings[entry.value] == Bearing::SameAtEveryStep;
    });
    return is_even ? std::optional(shift) : std::nullopt;
  }

  Bytes replay(TileId tile) {
    const Shortcuts::Short* const edits = shortcuts_->edits.data();
    const std::uint8_t* const has_more_ranges = shortcuts_->has_more_ranges.data();
    for (const auto& [entry, size] : pieces_) {
      const Bytes size_after = scaled_size(size, edits[entry.value].scale);
      live_.add_range(edits[entry.value].range, size_after);
      if (has_more_ranges[entry.value] != 0) [[unlikely]]
        live_.add_over(replay_->edits_[entry.value].lifetime.subspan(1), size_after);
    }
    replay_->for_each_spread(tile, [this](EntryId entry, Bytes size) {
      live_.add_over(replay_->edits_[entry.value].lifetime, size);
    });
    return live_.measure(true);
  }

  const Replay* replay_;
  const Shortcuts* shortcuts_;
  LivePeak live_;
  std::vector<Bytes> growth_;
  std::vector<std::pair<EntryId, Bytes>> pieces_;
};

std::vector<Bytes> Replay::peaks(std::span<const Bytes> today) {
  // A spread variable's size is needed first. Other sizes are summed on the way.
  const bool sums_first =
      std::ranges::any_of(edits_, [](const Edit& edit) { return edit.spread && edit.scale != 1; });
  sizes_after_.resize(edits_.size());
  std::ranges::transform(totals_.entries, sizes_after_.begin(), &VariableTotals::Entry::size);
  if (sums_first) sum_sizes();
  Shortcuts shortcuts;
  for (EntryId entry; entry.value < edits_.size(); ++entry.value) {
    const Edit& edit = edits_[entry.value];
    const std::size_t ranges = edit.spread ? 0 : edit.lifetime.size();
    shortcuts.edits.push_back({ranges > 0 ? edit.lifetime.front() : StepRange(), edit.scale});
    shortcuts.has_more_ranges.push_back(ranges > 1 ? 1 : 0);
    shortcuts.bearings.push_back(bearing_of(entry));
  }
  std::vector<Bytes> peaks(totals_.by_tile.size());
  std::vector<std::unique_ptr<Meter>> meters(worker_count());
  for_each_in_parallel(
      peaks.size(), "Replaying", progress_, [&](std::size_t worker, std::size_t tile) {
        if (!meters[worker]) meters[worker] = std::make_unique<Meter>(*this, shortcuts);
        peaks[tile] =
            meters[worker]->peak_of({static_cast<std::uint32_t>(tile)},
                                    today.empty() ? std::nullopt : std::optional(today[tile]));
      });
  for (const std::unique_ptr<Meter>& meter : meters) {
    if (meter && !sums_first)
      std::ranges::transform(sizes_after_, meter->growth(), sizes_after_.begin(), std::plus());
  }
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
