#include "tilescope/analysis/trace/timeline.hpp"

#include <algorithm>
#include <array>

#include <bitset>
#include <utility>
#include "analysis/indexed.hpp"
#include "core/vectorised.hpp"
#include "model/tile_clocks.hpp"
#include "tilescope/core/allocator.hpp"
#include "tilescope/core/parallel.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

/// For tiles that all differ. Where neighbours agree, checkpoints take far less.
constexpr std::size_t checkpoint_budget_bytes = 128U << 20U;
constexpr std::size_t checkpoint_bytes_per_tile = 5;
constexpr std::size_t least_checkpoint_interval = 32;

/// Adds `range`, as part of one of the last few if it touches one.
void cover(std::vector<CycleRange>& ranges, CycleRange range) {
  constexpr std::size_t most_tried = 8;
  for (std::size_t i = ranges.size(); i > 0 && i + most_tried > ranges.size(); --i) {
    if (CycleRange& known = ranges[i - 1]; range.from <= known.to && known.from <= range.to) {
      known = {std::min(known.from, range.from), std::max(known.to, range.to)};
      return;
    }
  }
  ranges.push_back(range);
}

/// Puts their union at the front, and returns how many ranges it has.
std::size_t merge(std::span<CycleRange> ranges) {
  std::ranges::sort(ranges, {}, &CycleRange::from);
  std::size_t kept = 0;
  for (const CycleRange range : ranges) {
    if (kept > 0 && range.from <= ranges[kept - 1].to) {
      ranges[kept - 1].to = std::max(ranges[kept - 1].to, range.to);
    } else {
      ranges[kept++] = range;
    }
  }
  return kept;
}

std::vector<CycleRange> subtract(const std::vector<CycleRange>& ranges,
                                 const std::vector<CycleRange>& holes) {
  std::vector<CycleRange> rest;
  for (CycleRange range : ranges) {
    for (auto hole = std::ranges::upper_bound(holes, range.from, {}, &CycleRange::to);
         hole != holes.end() && hole->from < range.to; ++hole) {
      if (hole->from > range.from) rest.push_back({range.from, hole->from});
      range.from = hole->to;
    }
    if (range.from < range.to) rest.push_back(range);
  }
  return rest;
}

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

/// One IPU's tiles, as the pass goes through its steps.
class IpuClocks {
 public:
  IpuClocks(Timeline::Ipu& result, const Trace& trace)
      : result_(&result),
        lists_(&trace.lists),
        clocks_(trace.tiles_per_ipu),
        saved_clocks_(trace.tiles_per_ipu) {
    spent_.fill(saved_clocks_);
  }

  /// Advances the clocks. Adds the times at which its tiles are in the step to `covered`.
  CycleRange advance(CycleListId list, StepKind kind, std::vector<CycleRange>* covered) {
    if (kind != StepKind::InternalSync)
      (*lists_)[list].add_to(spent_.at(static_cast<std::size_t>(kind)));
    is_spent_.set(static_cast<std::size_t>(kind));
    const CycleList::StartsAndEnds passage = clocks_.advance(*lists_, list, is_sync(kind));
    if (passage.latest_end == 0) return {latest_, latest_};
    const CycleRange time{passage.earliest_start, passage.latest_end};
    latest_ = std::max(latest_, time.to);
    if (covered == nullptr) return time;
    // Usually there is a cycle at which all its tiles are in the step, so they cover one range.
    if (passage.latest_start <= passage.earliest_end) {
      cover(*covered, time);
      return time;
    }
    for (const CycleRange range : ranges_of(list, time.from))
      cover(*covered, {time.from + range.from, time.from + range.to});
    return time;
  }

  void save_checkpoint() {
    const std::span<const Cycles> clocks = clocks_.by_tile(*lists_);
    if (!result_->checkpoints.empty()) {
      find_internal_syncs(clocks);
      std::vector<Cycles> kinds(clocks.size());
      std::vector<Cycles>& longest = spent_.front();
      for (std::size_t kind = 1; kind < step_kind_count; ++kind) {
        if (is_spent_.test(kind))
          keep_longer(spent_.at(kind), static_cast<Cycles>(kind), longest, kinds);
      }
      result_->main_kinds.push_back(result_->saved.add(kinds));
      std::ranges::fill(longest, 0);
      is_spent_.reset();
    }
    std::ranges::copy(clocks, saved_clocks_.begin());
    const CycleListId saved = result_->saved.add(clocks);
    result_->checkpoints.push_back(saved);
    result_->checkpoint_bounds.push_back({result_->saved[saved].header().base, latest_});
  }

 private:
  /// When some tile was in the last step, counted from its `start`.
  std::span<const CycleRange> ranges_of(CycleListId list, Cycles start) {
    if (const std::vector<CycleRange>* known = known_ranges_.find(clocks_.move())) return *known;
    const std::span<const Cycles> clocks = clocks_.by_tile(*lists_);
    ranges_.clear();
    const auto cover_run = [&](std::size_t first, std::size_t end, Cycles cycles) {
      if (cycles == 0) return;
      // Neighbours often have one clock.
      Cycles last = -1;
      for (const Cycles clock : clocks.subspan(first, end - first)) {
        if (std::exchange(last, clock) != clock)
          cover(ranges_, {clock - cycles - start, clock - start});
      }
    };
    (*lists_)[list].for_each_run(clocks.size(), cover_run);
    ranges_.resize(merge(ranges_));
    known_ranges_.keep(clocks_.move(), ranges_);
    return ranges_;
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

  Timeline::Ipu* result_;
  const CycleLists* lists_;
  TileClocks clocks_;
  Cycles latest_ = 0;
  /// At the last checkpoint.
  std::vector<Cycles> saved_clocks_;
  /// Since then, by kind and tile.
  std::array<std::vector<Cycles>, step_kind_count> spent_;
  std::bitset<step_kind_count> is_spent_;
  std::vector<CycleRange> ranges_;
  ByMove<std::vector<CycleRange>> known_ranges_;
};

std::vector<bool> find_host_syncs(const Timeline& timeline) {
  const Trace& trace = *timeline.trace;
  std::vector<bool> host(trace.steps.size());
  for (const Timeline::Ipu& ipu : timeline.ipus) {
    const auto kind_at = [&](std::size_t i) {
      return i < ipu.entries.size() ? trace.steps[ipu.entries[i].step.value].kind
                                    : StepKind::Compute;
    };
    for (std::size_t i = 0; i < ipu.entries.size(); ++i) {
      const std::uint32_t step = ipu.entries[i].step.value;
      const bool by_stream = kind_at(i - 1) == StepKind::StreamCopy ||
                             kind_at(i + 1) == StepKind::StreamCopy ||
                             trace.strings[trace.steps[step].type].starts_with("StreamCopy");
      if (kind_at(i) == StepKind::ExternalSync && by_stream &&
          kind_at(i + 1) != StepKind::GlobalExchange)
        host[step] = true;
    }
  }
  return host;
}

/// The times at which some tile works, and those at which some tile waits for the host.
struct Activity {
  std::vector<CycleRange> working;
  std::vector<CycleRange> waiting;

  /// Null for any other sync.
  std::vector<CycleRange>* ranges_for(const Timeline& timeline, ExecutedId id) {
    if (!is_sync(timeline.trace->steps[id.value].kind)) return &working;
    return timeline.host_syncs[id.value] ? &waiting : nullptr;
  }
};

Activity follow_ipu(Timeline& timeline, IpuId ipu, const Progress& progress) {
  const Trace& trace = *timeline.trace;
  IpuClocks clocks(timeline.ipus[ipu.value], trace);
  Activity activity;
  std::size_t done = 0;
  std::uint32_t slice = 0;
  for (const Timeline::Ipu::Entry& entry : timeline.ipus[ipu.value].entries) {
    if (done++ % timeline.checkpoint_interval == 0) {
      progress.throw_if_cancelled();
      clocks.save_checkpoint();
    }
    const Trace::Step& step = trace.steps[entry.step.value];
    slice = std::max(slice, step.first_slice);
    while (trace.slices[slice].ipu != ipu) ++slice;
    timeline.slice_times[slice++] =
        clocks.advance(entry.cycles, step.kind, activity.ranges_for(timeline, entry.step));
  }
  clocks.save_checkpoint();
  activity.working.resize(merge(activity.working));
  activity.waiting.resize(merge(activity.waiting));
  return activity;
}

Activity follow_tiles(Timeline& timeline, const Progress& progress) {
  const Trace& trace = *timeline.trace;
  timeline.checkpoint_interval =
      std::max(least_checkpoint_interval, (trace.slices.size() * trace.tiles_per_ipu *
                                           checkpoint_bytes_per_tile / checkpoint_budget_bytes) +
                                              1);
  timeline.slice_times.resize(trace.slices.size());
  std::vector<Activity> by_ipu(trace.ipus);
  for_each_in_parallel(
      trace.ipus, "Building the timeline", progress, [&](std::size_t, std::size_t ipu) {
        by_ipu[ipu] = follow_ipu(timeline, {static_cast<std::uint32_t>(ipu)}, progress);
      });
  Activity activity;
  for (const Activity& own : by_ipu) {
    activity.working.insert(activity.working.end(), own.working.begin(), own.working.end());
    activity.waiting.insert(activity.waiting.end(), own.waiting.begin(), own.waiting.end());
  }
  return activity;
}

Activity follow_stored_times(Timeline& timeline) {
  const Trace& trace = *timeline.trace;
  Activity activity;
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    const Trace::Step& step = trace.steps[id.value];
    std::vector<CycleRange>* ranges = activity.ranges_for(timeline, id);
    for (const CycleList::StartsAndEnds& times :
         std::span(trace.stored_times).subspan(step.first_slice, step.slice_count)) {
      timeline.slice_times.push_back({times.earliest_start, times.latest_end});
      if (ranges == nullptr) continue;
      // Only these two are certain. Between them, its tiles may all be waiting for the host.
      ranges->push_back({times.earliest_start, times.earliest_end});
      ranges->push_back({times.latest_start, times.latest_end});
    }
  }
  return activity;
}

}  // namespace

StepFigures step_figures(const Trace& trace, ExecutedId id) {
  StepFigures figures;
  for (const Trace::Slice& slice : trace.slices_of(id)) {
    const CycleList::Header header = trace.lists[slice.cycles].header();
    figures.cycles = std::max(figures.cycles, header.largest);
    figures.tile_cycles += header.sum;
    figures.tiles += trace.tiles_per_ipu;
    figures.active_tiles += header.active_tiles;
  }
  return figures;
}

HostWaits::HostWaits(std::vector<CycleRange> ranges) : ranges_(std::move(ranges)) {
  for (const CycleRange& range : ranges_) totals_.push_back(totals_.back() + range.to - range.from);
}

Cycles HostWaits::before(Cycles wall) const {
  const auto range = std::ranges::upper_bound(ranges_, wall, {}, &CycleRange::to);
  return totals_[static_cast<std::size_t>(range - ranges_.begin())] +
         (range == ranges_.end() ? 0 : std::max<Cycles>(0, wall - range->from));
}

std::span<const CycleRange> HostWaits::meeting(CycleRange range) const {
  const auto first = std::ranges::upper_bound(ranges_, range.from, {}, &CycleRange::to);
  return {first, std::ranges::lower_bound(first, ranges_.end(), range.to, {}, &CycleRange::from)};
}

double HostWaits::wall_time(double device) const {
  const auto next = std::ranges::upper_bound(ranges_, device, {}, [this](const CycleRange& range) {
    return static_cast<double>(range.from -
                               totals_[static_cast<std::size_t>(&range - ranges_.data())]);
  });
  return device + static_cast<double>(totals_[static_cast<std::size_t>(next - ranges_.begin())]);
}

CycleRange Timeline::time_of(ExecutedId id) const {
  const Trace::Step& step = trace->steps.at(id.value);
  Cycles end = 0;
  for (std::uint32_t slice = 0; slice < step.slice_count; ++slice)
    end = std::max(end, slice_times[step.first_slice + slice].to);
  return {end - step_figures(*trace, id).cycles, end};
}

std::vector<CycleRange> Timeline::run_times() const {
  std::vector<CycleRange> times;
  Cycles end = 0;
  for (const Trace::Run& run : trace->runs) {
    const Cycles start = end;
    const Trace::Step& last = trace->steps[run.end.value - 1];
    for (std::uint32_t slice = trace->steps[run.first.value].first_slice;
         slice < last.first_slice + last.slice_count; ++slice)
      end = std::max(end, slice_times[slice].to);
    times.push_back({start, end});
  }
  return times;
}

Timeline make_timeline(Part<Trace> source, const Progress& progress) {
  Timeline timeline{.trace = std::move(source)};
  const Trace& trace = *timeline.trace;
  timeline.ipus.resize(trace.ipus);
  std::vector<std::size_t> slice_counts(trace.ipus);
  for (const Trace::Slice& slice : trace.slices) ++slice_counts[slice.ipu.value];
  for (std::size_t ipu = 0; ipu < trace.ipus; ++ipu)
    timeline.ipus[ipu].entries.reserve(slice_counts[ipu]);
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    for (const Trace::Slice& slice : trace.slices_of(id))
      timeline.ipus[slice.ipu.value].entries.push_back({id, slice.cycles});
  }
  timeline.host_syncs = find_host_syncs(timeline);
  reserve_to_fill(timeline.slice_times, trace.slices.size());
  auto [working, waiting] =
      trace.has_tile_cycles() ? follow_tiles(timeline, progress) : follow_stored_times(timeline);
  working.resize(merge(working));
  waiting.resize(merge(waiting));
  timeline.waits = HostWaits(subtract(waiting, working));
  return timeline;
}

std::shared_ptr<const Timeline> timeline_of(const Report& report, const Progress& progress) {
  return report.derived<Timeline>(progress, [&](const Progress& shared) {
    const Part<Trace>& trace = report.trace(shared);
    Timeline timeline =
        report.index().get("timeline", shared, [&] { return make_timeline(trace, shared); });
    timeline.trace = trace;
    return timeline;
  });
}

std::string duration_text(const Trace& trace, Cycles cycles) {
  return format_cycles(cycles, trace.clock_hz);
}

}  // namespace tilescope
