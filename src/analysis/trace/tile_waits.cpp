// What an IPU's tiles waited for, from their own clocks.

#include <algorithm>
#include <bit>

#include "analysis/trace/ipu_waits.hpp"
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

/// What all tiles together spend of `time` in a step. `ends` are their clocks after it.
TILESCOPE_VECTORISED Cycles tile_cycles_during(CycleRange time, std::span<const Cycles> in_step,
                                               std::span<const Cycles> ends) {
  const Cycles* const spent = in_step.data();
  Cycles sum = 0;
  for (std::size_t tile = 0; tile < ends.size(); ++tile) {
    const Cycles end = ends[tile];
    const Cycles start = end - spent[tile];
    const Cycles overlap = std::min(end, time.to) - std::max(start, time.from);
    sum += overlap > 0 ? overlap : 0;
  }
  return sum;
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

/// A sync, just after the tiles have passed it.
struct PassedSync {
  CycleList cycles;
  /// The tiles' clocks.
  std::span<const Cycles> ends;
  CycleList::StartsAndEnds times;

  /// Calls `visit(range, tiles)` for ranges that together are each tile's time in the sync, up to
  /// `until`. What all tiles share, and neighbours that agree, cost one call.
  template <typename Visit>
  void for_each_stay(Cycles until, Visit visit) const {
    const CycleRange shared{times.latest_start, std::min(times.earliest_end, until)};
    const auto visit_unless_empty = [&](CycleRange range, std::size_t tiles) {
      if (range.length() > 0) visit(range, static_cast<Cycles>(tiles));
    };
    visit_unless_empty(shared, cycles.header().active_tiles);
    cycles.for_each_run(ends.size(), [&](std::size_t tile, std::size_t end, Cycles spent) {
      while (spent > 0 && tile < end) {
        const std::size_t first = tile;
        while (tile < end && ends[tile] == ends[first]) ++tile;
        const CycleRange own{ends[first] - spent, std::min(ends[first], until)};
        if (shared.length() == 0) {
          visit_unless_empty(own, tile - first);
        } else {
          visit_unless_empty({own.from, shared.from}, tile - first);
          visit_unless_empty({shared.to, own.to}, tile - first);
        }
      }
    });
  }
};

/// What the tiles' clocks show about one sync, apart from stalls.
struct SyncOutcome {
  std::uint32_t last_tile = 0;
  /// What that tile spent in it.
  Cycles last_tiles_cycles = 0;
  std::vector<SlowerTiles::Loss> losses;
};

class WaitFinder {
 public:
  WaitFinder(const Timeline& timeline, IpuId ipu, bool with_amounts)
      : trace_(*timeline.trace),
        ipu_(timeline.ipus[ipu.value]),
        with_amounts_(with_amounts),
        stalled_(times_of(ipu_.stalls)),
        found_(ipu_),
        slower_tiles_(timeline, ipu, stalled_, found_.entries),
        clocks_(trace_.tiles_per_ipu),
        waits_(trace_.tiles_per_ipu),
        in_sync_(trace_.tiles_per_ipu) {}

  IpuWaits run(const Progress& progress) {
    for (std::size_t index = 0; index < ipu_.entries.size(); ++index) {
      if (index % 1024 == 0) progress.throw_if_cancelled();
      const bool syncs = is_sync(step_at(index).kind);
      const CycleList::StartsAndEnds times =
          clocks_.advance(trace_.lists, ipu_.entries[index].cycles, syncs);
      if (times.latest_end == 0) continue;
      if (syncs) {
        pass_sync(index, times);
      } else {
        pass_work(index, times);
      }
    }
    pass_end();
    return std::move(found_);
  }

 private:
  /// The time by which a step takes its IPU's work further.
  struct Lead {
    CycleRange time;
    std::size_t entry = 0;
  };

  [[nodiscard]] const Trace::Step& step_at(std::size_t index) const {
    return trace_.steps[ipu_.entries[index].step.value];
  }
  [[nodiscard]] CycleList cycles_at(std::size_t index) const {
    return trace_.lists[ipu_.entries[index].cycles];
  }

  void pass_work(std::size_t index, const CycleList::StartsAndEnds& times) {
    CycleRange time{times.latest_end - cycles_at(index).header().largest, times.latest_end};
    if (!leads_.empty()) time.from = std::max(time.from, leads_.back().time.to);
    if (time.length() > 0) leads_.push_back({time, index});
  }

  void pass_sync(std::size_t index, const CycleList::StartsAndEnds& times) {
    has_sat_out_ = has_sat_out_ || step_at(index).sits_out;
    // A move does not tell when the IPU was stalled, be it in this sync or in a step of the path.
    const bool meets_stall = !stalled_.meeting({times.earliest_start, times.latest_end}).empty();
    if (const SyncOutcome* known = meets_stall ? nullptr : known_.find(clocks_.move())) {
      note(index, times, *known);
    } else {
      const PassedSync sync{cycles_at(index), clocks_.by_tile(trace_.lists), times};
      if (meets_stall && with_amounts_) spend_in_stalls(index, sync);
      const SyncOutcome outcome = work_out(index, sync);
      note(index, times, outcome);
      const auto may_be_stalled = [&](const SlowerTiles::Loss& loss) {
        const StepKind kind = step_at(index - loss.steps_back).kind;
        return is_sync(kind) || is_transfer(kind);
      };
      if (!meets_stall && std::ranges::none_of(outcome.losses, may_be_stalled))
        known_.keep(clocks_.move(), outcome);
    }
    if (found_.entries[index].is_meeting &&
        cycles_at(index).header().active_tiles == trace_.tiles_per_ipu) {
      leads_.clear();
      has_sat_out_ = false;
    }
  }

  void spend_in_stalls(std::size_t index, const PassedSync& sync) {
    bool is_expanded = false;
    for (const Stall& stall :
         stalls_meeting(ipu_.stalls, {sync.times.earliest_start, sync.times.latest_end})) {
      const bool holds_all_tiles =
          sync.times.latest_start <= stall.time.from && stall.time.to <= sync.times.earliest_end;
      if (holds_all_tiles) {
        found_.spend(ipu_, stall, index, stall.time.length() * sync.cycles.header().active_tiles);
        continue;
      }
      if (!std::exchange(is_expanded, true)) {
        std::ranges::fill(in_sync_, 0);
        sync.cycles.add_to(in_sync_);
      }
      found_.spend(ipu_, stall, index, tile_cycles_during(stall.time, in_sync_, sync.ends));
    }
  }

  SyncOutcome work_out(std::size_t index, const PassedSync& sync) {
    const Cycles last_arrival = sync.times.latest_start;
    const std::uint32_t last_tile = last_to_arrive(sync.cycles, sync.ends, last_arrival);
    SyncOutcome outcome{last_tile, sync.ends[last_tile] - last_arrival};
    if (!with_amounts_) return outcome;
    if (has_sat_out_) {
      const Cycles until = step_at(index).sits_out ? sync.times.latest_end : last_arrival;
      outcome.losses =
          losses_to_leads(index, {sync.times.earliest_start, until},
                          [&](const auto& visit) { sync.for_each_stay(until, visit); });
    } else if (sync.times.earliest_start < last_arrival) {
      find_waits(sync);
      outcome.losses = slower_tiles_.find_losses(index, last_tile, waits_);
    }
    return outcome;
  }

  /// What each tile waited for the last to arrive, outside stalls.
  void find_waits(const PassedSync& sync) {
    const Cycles last_arrival = sync.times.latest_start;
    sync.cycles.copy_to(waits_);
    keep_waits(waits_, sync.ends, last_arrival);
    if (stalled_.meeting({sync.times.earliest_start, last_arrival}).empty()) return;
    CycleList::Cursor cycles(sync.cycles);
    for (std::size_t tile = 0; tile < waits_.size(); ++tile) {
      if (waits_[tile] == 0) continue;
      const Cycles arrival = sync.ends[tile] - cycles[tile];
      waits_[tile] = static_cast<double>(stalled_.outside({arrival, last_arrival}));
    }
  }

  /// A SyncAns has only the tiles that wait, and not those that they wait for. So from there until
  /// all tiles next meet, there is no critical path. A tile then waits for what its IPU is running.
  /// `for_each_stay` is as in PassedSync, and its ranges lie within `time`.
  template <typename Stays>
  std::vector<SlowerTiles::Loss> losses_to_leads(std::size_t index, CycleRange time,
                                                 const Stays& for_each_stay) {
    const auto ending_after = [](std::span<const Lead> leads, Cycles cycle) {
      return std::ranges::upper_bound(leads, cycle, {},
                                      [](const Lead& lead) { return lead.time.to; });
    };
    const std::span<const Lead> all = leads_;
    const std::span<const Lead> met(ending_after(all, time.from), all.end());
    if (met.empty()) return {};
    std::vector<SlowerTiles::Loss> losses;
    const bool meets_stall = !stalled_.meeting({met.front().time.from, time.to}).empty();
    for_each_stay([&](CycleRange stay, Cycles tiles) {
      for (auto lead = ending_after(met, stay.from); lead != met.end() && lead->time.from < stay.to;
           ++lead) {
        const auto position = static_cast<std::size_t>(lead - met.begin());
        while (losses.size() <= position) losses.push_back({index - met[losses.size()].entry});
        const CycleRange both = intersection(stay, lead->time);
        losses[position].cycles +=
            static_cast<double>((meets_stall ? stalled_.outside(both) : both.length()) * tiles);
      }
    });
    return losses;
  }

  void note(std::size_t index, const CycleList::StartsAndEnds& times, const SyncOutcome& outcome) {
    IpuWaits::Entry& sync = found_.entries[index];
    sync.last_tile = outcome.last_tile;
    sync.own_cycles =
        stalled_.outside({times.latest_start, times.latest_start + outcome.last_tiles_cycles});
    sync.is_meeting = times.latest_start <= times.earliest_end;
    charge(index, outcome.losses);
  }

  void charge(std::size_t index, std::span<const SlowerTiles::Loss> losses) {
    for (const SlowerTiles::Loss& loss : losses) {
      const std::size_t cause = index - loss.steps_back;
      if (is_sync(step_at(cause).kind)) continue;
      found_.entries[cause].caused += loss.cycles;
      found_.entries[index].explained += loss.cycles;
    }
  }

  /// After its last step, a tile idles until the trace ends.
  void pass_end() {
    const std::span<const Cycles> ends = clocks_.by_tile(trace_.lists);
    found_.entries.back().last_tile =
        static_cast<std::uint32_t>(std::ranges::max_element(ends) - ends.begin());
    std::map<Cycles, Cycles> tiles_by_end;
    for (const Cycles end : ends) ++tiles_by_end[end];
    const auto for_each_stay = [&](const auto& visit) {
      for (const auto& [end, tiles] : tiles_by_end) visit(CycleRange{end, trace_.cycles}, tiles);
    };
    const std::size_t index = ipu_.entries.size();
    for_each_stay([&](CycleRange stay, Cycles tiles) {
      for (const Stall& stall : stalls_meeting(ipu_.stalls, stay))
        found_.spend(ipu_, stall, index, intersection(stay, stall.time).length() * tiles);
    });
    if (has_sat_out_ && with_amounts_)
      charge(index, losses_to_leads(index, {0, trace_.cycles}, for_each_stay));
  }

  const Trace& trace_;
  const Timeline::Ipu& ipu_;
  bool with_amounts_;
  CycleRanges stalled_;
  IpuWaits found_;
  SlowerTiles slower_tiles_;
  TileClocks clocks_;
  // For each tile, of the sync at hand.
  std::vector<double> waits_;
  std::vector<Cycles> in_sync_;
  ByMove<SyncOutcome> known_;
  /// Since all tiles last met. The leads ascend, and are disjoint.
  std::vector<Lead> leads_;
  bool has_sat_out_ = false;
};

}  // namespace

IpuWaits find_tile_waits(const Timeline& timeline, IpuId ipu, bool with_amounts,
                         const Progress& progress) {
  return WaitFinder(timeline, ipu, with_amounts).run(progress);
}

}  // namespace tilescope::accounting
