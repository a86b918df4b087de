#include "analysis/what_if/replay.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "model/summits.hpp"
#include "report/poplar/derived.hpp"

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

/// The edits in the form that is quickest to replay, with lifetimes in their IPU's summits.
struct Replay::Script {
  struct Entry {
    /// Of one that is plain: it has one range, and is not spread.
    SummitRange range;
    double scale = 1;
  };
  struct Ipu {
    std::size_t summits = 0;
    std::vector<Portion> portions;
  };

  /// These three are indexed by EntryId.
  std::vector<Entry> entries;
  std::vector<std::uint8_t> is_plain;
  /// Of those that are not plain.
  std::vector<std::vector<SummitRange>> lifetimes;
  std::vector<Ipu> ipus;
};

Bytes Replay::Edit::size_after(Bytes size) const {
  return scaled_size(size, scale);
}

Replay::Replay(const PoplarReport& report, const Progress& progress)
    : progress_(progress),
      target_(*report.target()),
      totals_(*report.variable_totals(progress)),
      pieces_(report.variable_pieces(progress)->by_tile),
      liveness_(*report.liveness(progress)),
      spread_(target_.described_ipus()),
      changed_ipus_(spread_.size()) {
  edits_.reserve(totals_.entries.size());
  for (const VariableTotals::Entry& entry : totals_.entries)
    edits_.push_back({liveness_.ranges(entry.eq_class)});
}

void Replay::apply(const effects::Effect& effect) {
  for (std::size_t index = 0; index < effect.entries.size(); ++index) {
    const EntryId id = effect.entries[index];
    Edit& edit = edits_[id.value];
    changed_ipus_[totals_[id].ipu.value] = true;
    edit.scale *= effect.scales.empty() ? effect.scale : effect.scales[index];
    if (effect.spreads && !std::exchange(edit.spread, true))
      spread_[totals_[id].ipu.value].push_back(id);
    if (!effect.lifetimes.empty()) edit.lifetime = effect.lifetimes[index];
  }
}

void Replay::sum_sizes() {
  sizes_after_.assign(edits_.size(), 0);
  // An entry is on one IPU, so the workers never add to the same sum.
  for_each_in_parallel(spread_.size(), "Replaying", progress_, [&](std::size_t, std::size_t ipu) {
    for (const TilePieces& pieces :
         std::span(pieces_).subspan(ipu * target_.tiles_per_ipu, target_.tiles_per_ipu)) {
      pieces.for_each([&](EntryId entry, Bytes size) {
        sizes_after_[entry.value] += edits_[entry.value].size_after(size);
      });
    }
  });
}

template <typename Visit>
void Replay::for_each_piece(TileId tile, Visit visit) const {
  pieces_[tile.value].for_each([&](EntryId entry, Bytes size) {
    const Edit& edit = edits_[entry.value];
    if (!edit.spread) visit(entry, edit.size_after(size));
  });
  for (const Portion& portion : portions_on(target_.ipu_of(tile)))
    visit(portion.entry, portion.on(tile.value % target_.tiles_per_ipu));
}

std::vector<Replay::Portion> Replay::portions_on(IpuId ipu) const {
  // A spread variable is dealt out in whole multiples of its alignment.
  const Bytes tiles = target_.tiles_per_ipu;
  std::vector<Portion> portions;
  for (const EntryId entry : spread_[ipu.value]) {
    const Bytes grain = totals_[entry].alignment;
    const Bytes grains = (size_after(entry) + grain - 1) / grain;
    portions.push_back({entry, grain * (grains / tiles), grain, grains % tiles});
  }
  return portions;
}

Replay::Script Replay::write_script(const std::vector<bool>& replayed_ipus) const {
  std::vector<std::vector<EntryId>> by_ipu(replayed_ipus.size());
  for (EntryId id; id.value < edits_.size(); ++id.value)
    by_ipu[totals_[id].ipu.value].push_back(id);
  Script script;
  script.entries.resize(edits_.size());
  script.is_plain.resize(edits_.size());
  script.lifetimes.resize(edits_.size());
  script.ipus.resize(by_ipu.size());
  for_each_in_parallel(by_ipu.size(), {}, progress_, [&](std::size_t, std::size_t ipu) {
    if (!replayed_ipus[ipu]) return;
    Summits summits(liveness_.step_count());
    for (const EntryId id : by_ipu[ipu]) summits.note(edits_[id.value].lifetime);
    script.ipus[ipu] = {summits.number(), portions_on({static_cast<std::uint32_t>(ipu)})};
    for (const EntryId id : by_ipu[ipu]) {
      const Edit& edit = edits_[id.value];
      script.entries[id.value].scale = edit.scale;
      script.is_plain[id.value] = !edit.spread && edit.lifetime.size() == 1 ? 1 : 0;
      for (const StepRange& range : edit.lifetime) {
        if (script.is_plain[id.value] != 0) {
          script.entries[id.value].range = summits.within(range);
        } else {
          script.lifetimes[id.value].push_back(summits.within(range));
        }
      }
    }
  });
  return script;
}

/// Measures one tile after another.
class Replay::Meter {
 public:
  Meter(const Replay& replay, const Script& script)
      : replay_(&replay), script_(&script), growth_(replay.edits_.size()) {}

  Bytes peak_of(TileId tile) {
    const Script::Ipu& ipu = script_->ipus[replay_->target_.ipu_of(tile).value];
    changes_.assign(ipu.summits + 1, 0);
    Bytes* const changes = changes_.data();
    const auto add = [changes](SummitRange range, Bytes size) {
      changes[range.first] += size;
      changes[range.end] -= size;
    };
    const Script::Entry* const entries = script_->entries.data();
    const std::uint8_t* const is_plain = script_->is_plain.data();
    Bytes* const growth = growth_.data();
    replay_->pieces_[tile.value].for_each([&](EntryId id, Bytes size) {
      const Bytes size_after = scaled_size(size, entries[id.value].scale);
      growth[id.value] += size_after - size;
      if (is_plain[id.value] != 0) [[likely]] {
        add(entries[id.value].range, size_after);
      } else if (!replay_->edits_[id.value].spread) {
        for (const SummitRange range : script_->lifetimes[id.value]) add(range, size_after);
      }
    });
    const Bytes position = tile.value % replay_->target_.tiles_per_ipu;
    for (const Portion& portion : ipu.portions) {
      for (const SummitRange range : script_->lifetimes[portion.entry.value])
        add(range, portion.on(position));
    }
    Bytes live = 0;
    Bytes peak = 0;
    for (const Bytes change : changes_) peak = std::max(peak, live += change);
    return peak;
  }

  /// By EntryId: what scaling has added to it on the tiles so far.
  [[nodiscard]] const std::vector<Bytes>& growth() const { return growth_; }

 private:
  const Replay* replay_;
  const Script* script_;
  std::vector<Bytes> growth_;
  /// By summit: how much more is live there than at the one before.
  std::vector<Bytes> changes_;
};

std::vector<Bytes> Replay::peaks(std::span<const Bytes> today) {
  // A spread variable's size is needed first. Other sizes are summed on the way.
  const bool sums_first =
      std::ranges::any_of(edits_, [](const Edit& edit) { return edit.spread && edit.scale != 1; });
  sizes_after_.resize(edits_.size());
  std::ranges::transform(totals_.entries, sizes_after_.begin(), &VariableTotals::Entry::size);
  if (sums_first) sum_sizes();
  const std::vector<bool> replayed =
      today.empty() ? std::vector<bool>(changed_ipus_.size(), true) : changed_ipus_;
  const Script script = write_script(replayed);
  std::vector<Bytes> peaks(pieces_.size());
  std::vector<std::unique_ptr<Meter>> meters(worker_count());
  for_each_in_parallel(
      peaks.size(), "Replaying", progress_, [&](std::size_t worker, std::size_t index) {
        const TileId tile{static_cast<std::uint32_t>(index)};
        if (!meters[worker]) meters[worker] = std::make_unique<Meter>(*this, script);
        peaks[index] =
            replayed[target_.ipu_of(tile).value] ? meters[worker]->peak_of(tile) : today[index];
      });
  for (const std::unique_ptr<Meter>& meter : meters) {
    if (meter && !sums_first)
      std::ranges::transform(sizes_after_, meter->growth(), sizes_after_.begin(), std::plus());
  }
  return peaks;
}

Bytes Replay::saved_on(TileId tile, const std::function<bool(EntryId)>& counts) const {
  Bytes saved = 0;
  pieces_[tile.value].for_each([&](EntryId entry, Bytes size) {
    const Edit& edit = edits_[entry.value];
    if (edit.scale != 1 && counts(entry)) saved += size - edit.size_after(size);
  });
  return saved;
}

std::vector<Bytes> Replay::live_at_peak(TileId tile) const {
  LiveBytes live(liveness_.step_count());
  for_each_piece(tile,
                 [&](EntryId entry, Bytes size) { live.add(edits_[entry.value].lifetime, size); });
  const StepId peak = live.take_peak().step;
  std::vector<Bytes> by_entry(edits_.size());
  for_each_piece(tile, [&](EntryId entry, Bytes size) {
    for (const StepRange& range : edits_[entry.value].lifetime) {
      if (range.from <= peak && peak < range.to) by_entry[entry.value] += size;
    }
  });
  return by_entry;
}

std::shared_ptr<const std::vector<Bytes>> live_peaks_of(const PoplarReport& report,
                                                        const Progress& progress) {
  return indexed(
      report, "live peaks", progress,
      [&](const PoplarReport& own, const Progress& shared) { return Replay(own, shared).peaks(); });
}

}  // namespace tilescope
