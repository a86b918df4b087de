#include "analysis/trace/tile_waits.hpp"

#include <algorithm>

#include <bit>
#include "analysis/trace/slower_tiles.hpp"
#include "core/vectorised.hpp"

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

}  // namespace

TileWaits find_tile_waits(const Timeline& timeline, IpuId ipu, bool with_amounts,
                          std::vector<SyncRecord>& records, const Progress& progress) {
  const Trace& trace = *timeline.trace;
  const auto& entries = timeline.ipus[ipu.value].entries;
  TileWaits found{std::vector<TileWaits::Entry>(entries.size())};
  SlowerTiles slower_tiles(timeline, ipu, records, found);
  std::vector<Cycles> clocks(trace.tiles_per_ipu);
  std::vector<double> waits(trace.tiles_per_ipu);
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (index % 1024 == 0) progress.throw_if_cancelled();
    const CycleList list = trace.lists[entries[index].cycles];
    if (!is_sync(trace.steps[entries[index].step.value].kind)) {
      list.add_to(clocks);
      continue;
    }
    if (list.header().active_tiles == 0) continue;
    const CycleList::StartsAndEnds times = list.advance(clocks);
    TileWaits::Entry& sync = found.entries[index];
    records[index].last_tile = last_to_arrive(list, clocks, times.latest_start);
    sync.departure = clocks[records[index].last_tile];
    records[index].note_arrival(timeline, times, sync.departure);
    if (!with_amounts) continue;
    sync.host = find_waits(timeline, list, clocks, times, waits);
    if (times.earliest_start < times.latest_start) slower_tiles.charge(index, waits);
  }
  found.last_tile = static_cast<std::uint32_t>(std::ranges::max_element(clocks) - clocks.begin());
  return found;
}

}  // namespace tilescope::accounting
