#include "analysis/trace/tile_waits.hpp"

#include <algorithm>

#include <bit>
#include "analysis/trace/slower_tiles.hpp"
#include "core/vectorised.hpp"
#include "model/tile_clocks.hpp"

namespace tilescope::accounting {
namespace {

/// Exact below 2^51, far above any trace's cycles. Unlike a cast, it has vector instructions on
/// every processor: in this range, the lowest bits of a double count whole numbers.
[[gnu::always_inline]] inline double small_to_double(Cycles cycles) {
  constexpr double offset = 0x1.8p52;
  return std::bit_cast<double>(std::bit_cast<Cycles>(offset) + cycles) - offset;
}

/// Turns each tile's cycles in a sync into what it waited for the last tile to arrive. `ends` are
/// the clocks after the sync.
TILESCOPE_VECTORISED void keep_waits(std::span<double> cycles, std::span<const Cycles> ends,
                                     Cycles last_arrival) {
  double* __restrict wait = cycles.data();
  const Cycles* __restrict end = ends.data();
  for (std::size_t tile = 0; tile < cycles.size(); ++tile) {
    const auto after_arrival = small_to_double(end[tile] - last_arrival);
    // A tile that left before the last one came was not waiting for it.
    const double before_arrival = std::max(0.0, wait[tile] - after_arrival);
    wait[tile] = after_arrival < 0 ? 0 : before_arrival;
  }
}

/// The first of the tiles that started at `last_arrival`. `ends` are the clocks after the sync.
std::uint32_t last_to_arrive(const CycleList& list, std::span<const Cycles> ends,
                             Cycles last_arrival) {
  std::size_t found = ends.size();
  list.for_each_run(ends.size(), [&](std::size_t first, std::size_t end, Cycles cycles) {
    if (cycles == 0 || found < ends.size()) return;
    const std::span<const Cycles> run = ends.subspan(first, end - first);
    if (const auto tile = std::ranges::find(run, last_arrival + cycles); tile != run.end())
      found = first + static_cast<std::size_t>(tile - run.begin());
  });
  return static_cast<std::uint32_t>(found);
}

/// Fills `waits` with what each tile waited for the last, apart from waits for the host. Returns
/// the sum of those, since most tiles sit out a wait for the host in an Internal sync.
Cycles find_waits(const Timeline& timeline, const CycleList& list, std::span<const Cycles> clocks,
                  const CycleList::StartsAndEnds& times, std::span<double> waits) {
  list.copy_to(waits);
  keep_waits(waits, clocks, times.latest_start);
  if (timeline.waits.meeting({times.earliest_start, times.latest_end}).empty()) return 0;
  Cycles host = 0;
  CycleList::Cursor cycles(list);
  for (std::size_t tile = 0; tile < clocks.size(); ++tile) {
    if (cycles[tile] == 0) continue;
    const Cycles start = clocks[tile] - cycles[tile];
    host += timeline.waits.within({start, clocks[tile]});
    if (waits[tile] > 0)
      waits[tile] = static_cast<double>(without_host_waits(timeline, {start, times.latest_start}));
  }
  return host;
}

/// What the tiles' clocks show about one sync.
struct SyncOutcome {
  std::uint32_t last_tile = 0;
  /// What that tile spent in it.
  Cycles last_tiles_cycles = 0;
  Cycles host = 0;
  std::vector<SlowerTiles::Loss> losses;
};

class WaitFinder {
 public:
  WaitFinder(const Timeline& timeline, IpuId ipu, bool with_amounts,
             std::vector<SyncRecord>& records)
      : timeline_(timeline),
        trace_(*timeline.trace),
        entries_(timeline.ipus[ipu.value].entries),
        with_amounts_(with_amounts),
        records_(records),
        found_{std::vector<TileWaits::Entry>(entries_.size())},
        slower_tiles_(timeline, ipu, records),
        clocks_(trace_.tiles_per_ipu),
        waits_(trace_.tiles_per_ipu) {}

  TileWaits run(const Progress& progress) {
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (index % 1024 == 0) progress.throw_if_cancelled();
      const bool syncs = is_sync(trace_.steps[entries_[index].step.value].kind);
      const CycleList::StartsAndEnds times =
          clocks_.advance(trace_.lists, entries_[index].cycles, syncs);
      if (syncs && times.latest_end > 0) pass_sync(index, times);
    }
    const std::span<const Cycles> ends = clocks_.by_tile(trace_.lists);
    found_.last_tile = static_cast<std::uint32_t>(std::ranges::max_element(ends) - ends.begin());
    return std::move(found_);
  }

 private:
  void pass_sync(std::size_t index, const CycleList::StartsAndEnds& times) {
    // A move does not tell when the host was waited for, be it in this sync or in one on the path.
    const bool meets_host =
        !timeline_.waits.meeting({times.earliest_start, times.latest_end}).empty();
    if (const SyncOutcome* known = meets_host ? nullptr : known_.find(clocks_.move())) {
      note(index, times, *known);
      return;
    }
    const SyncOutcome outcome = work_out(index, times);
    note(index, times, outcome);
    if (!meets_host && std::ranges::none_of(outcome.losses, is_sync, &SlowerTiles::Loss::kind))
      known_.keep(clocks_.move(), outcome);
  }

  SyncOutcome work_out(std::size_t index, const CycleList::StartsAndEnds& times) {
    const CycleList list = trace_.lists[entries_[index].cycles];
    const std::span<const Cycles> ends = clocks_.by_tile(trace_.lists);
    const std::uint32_t last_tile = last_to_arrive(list, ends, times.latest_start);
    SyncOutcome outcome{last_tile, ends[last_tile] - times.latest_start};
    if (!with_amounts_) return outcome;
    outcome.host = find_waits(timeline_, list, ends, times, waits_);
    if (times.earliest_start < times.latest_start)
      outcome.losses = slower_tiles_.find_losses(index, last_tile, waits_);
    return outcome;
  }

  void note(std::size_t index, const CycleList::StartsAndEnds& times, const SyncOutcome& outcome) {
    TileWaits::Entry& sync = found_.entries[index];
    sync.departure = times.latest_start + outcome.last_tiles_cycles;
    sync.host = outcome.host;
    records_[index].last_tile = outcome.last_tile;
    records_[index].note_arrival(timeline_, times, sync.departure);
    for (const SlowerTiles::Loss& loss : outcome.losses) {
      const std::size_t cause = index - loss.steps_back;
      if (!is_sync(loss.kind)) {
        found_.entries[cause].slower_tiles += loss.cycles;
        sync.slower_tiles += loss.cycles;
      } else if (loss.kind == StepKind::ExternalSync && loss.cycles > 0) {
        found_.relayed.push_back({index, cause, loss.cycles});
      }
    }
  }

  const Timeline& timeline_;
  const Trace& trace_;
  const std::vector<Timeline::Ipu::Entry>& entries_;
  bool with_amounts_;
  std::vector<SyncRecord>& records_;
  TileWaits found_;
  SlowerTiles slower_tiles_;
  TileClocks clocks_;
  std::vector<double> waits_;
  ByMove<SyncOutcome> known_;
};

}  // namespace

TileWaits find_tile_waits(const Timeline& timeline, IpuId ipu, bool with_amounts,
                          std::vector<SyncRecord>& records, const Progress& progress) {
  return WaitFinder(timeline, ipu, with_amounts, records).run(progress);
}

}  // namespace tilescope::accounting
