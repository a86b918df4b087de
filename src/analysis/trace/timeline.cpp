#include "analysis/trace/timeline.hpp"

#include <algorithm>
#include <utility>

#include "analysis/trace/stalls.hpp"
#include "core/allocator.hpp"
#include "core/parallel.hpp"
#include "model/tile_clocks.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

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

/// One IPU's tiles, as the pass goes through its steps.
class IpuClocks {
 public:
  explicit IpuClocks(const Trace& trace) : lists_(&trace.lists), clocks_(trace.tiles_per_ipu) {}

  /// Advances the clocks. Adds the times at which its tiles are in the step to `covered`.
  /// With no active tile, the step is an instant.
  CycleList::StartsAndEnds advance(CycleListId list, StepKind kind,
                                   std::vector<CycleRange>* covered) {
    const CycleList::StartsAndEnds times = clocks_.advance(*lists_, list, is_sync(kind));
    if (times.latest_end == 0) return {latest_, latest_, latest_, latest_};
    latest_ = std::max(latest_, times.latest_end);
    if (covered == nullptr) return times;
    const Cycles start = times.earliest_start;
    // Usually there is a cycle at which all its tiles are in the step, so they cover one range.
    if (times.latest_start <= times.earliest_end) {
      cover(*covered, {start, times.latest_end});
      return times;
    }
    for (const CycleRange range : ranges_of(list, start))
      cover(*covered, {start + range.from, start + range.to});
    return times;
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
    ranges_ = CycleRanges(ranges_).ranges();
    known_ranges_.keep(clocks_.move(), ranges_);
    return ranges_;
  }

  const CycleLists* lists_;
  TileClocks clocks_;
  Cycles latest_ = 0;
  std::vector<CycleRange> ranges_;
  ByMove<std::vector<CycleRange>> known_ranges_;
};

/// Gathers an IPU's activity, one slice after another.
class ActivityRecorder {
 public:
  ActivityRecorder(Timeline& timeline, IpuId ipu) : timeline_(timeline), ipu_(ipu) {}

  /// Where the times at which some tile is in the step belong. Null for most syncs.
  std::vector<CycleRange>* ranges_for(const Trace::Step& step) {
    if (is_sync(step.kind)) return step.waits_for_host() ? &host_syncs_ : nullptr;
    return is_transfer(step.kind) ? &transferring_ : &on_chip_;
  }

  void add(std::uint32_t entry, std::uint32_t slice, const CycleList::StartsAndEnds& times) {
    const Trace& trace = *timeline_.trace;
    const ExecutedId id = timeline_.ipus[ipu_.value].entries[entry].step;
    timeline_.slice_times[slice] = {times.earliest_start, times.latest_end};
    activity_.end = std::max(activity_.end, times.latest_end);
    const Trace::Step& step = trace.steps[id.value];
    const bool may_join_ipus =
        step.kind == StepKind::ExternalSync ||
        (step.kind == StepKind::InternalSync && step.slice_count > 1 && !step.sits_out);
    if (!may_join_ipus && !is_transfer(step.kind)) return;
    if (trace.lists[trace.slices[slice].cycles].header().active_tiles == 0) return;
    if (may_join_ipus) {
      activity_.syncs.push_back({id, ipu_, entry, times});
    } else {
      activity_.transfers.push_back({id, slice});
    }
  }

  IpuActivity finish() {
    activity_.on_chip = CycleRanges(std::move(on_chip_));
    activity_.transferring = CycleRanges(std::move(transferring_));
    activity_.host_syncs = CycleRanges(std::move(host_syncs_));
    return std::move(activity_);
  }

 private:
  Timeline& timeline_;
  IpuId ipu_;
  IpuActivity activity_;
  std::vector<CycleRange> on_chip_;
  std::vector<CycleRange> transferring_;
  std::vector<CycleRange> host_syncs_;
};

IpuActivity follow_tiles(Timeline& timeline, IpuId ipu, const Progress& progress) {
  const Trace& trace = *timeline.trace;
  const Timeline::Ipu& own = timeline.ipus[ipu.value];
  IpuClocks clocks(trace);
  ActivityRecorder recorder(timeline, ipu);
  timeline.for_each_slice_on(ipu, [&](std::uint32_t entry, std::uint32_t slice) {
    if (entry % 1024 == 0) progress.throw_if_cancelled();
    const Trace::Step& step = trace.steps[own.entries[entry].step.value];
    recorder.add(entry, slice,
                 clocks.advance(own.entries[entry].cycles, step.kind, recorder.ranges_for(step)));
  });
  return recorder.finish();
}

IpuActivity follow_stored_times(Timeline& timeline, IpuId ipu) {
  const Trace& trace = *timeline.trace;
  ActivityRecorder recorder(timeline, ipu);
  timeline.for_each_slice_on(ipu, [&](std::uint32_t entry, std::uint32_t slice) {
    const CycleList::StartsAndEnds& times = trace.stored_times[slice];
    recorder.add(entry, slice, times);
    std::vector<CycleRange>* ranges =
        recorder.ranges_for(trace.steps[timeline.ipus[ipu.value].entries[entry].step.value]);
    if (ranges == nullptr) return;
    // Only these two are certain. Between them, its tiles may all be waiting for the host.
    ranges->push_back({times.earliest_start, times.earliest_end});
    ranges->push_back({times.latest_start, times.latest_end});
  });
  return recorder.finish();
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
  reserve_to_fill(timeline.slice_times, trace.slices.size());
  timeline.slice_times.resize(trace.slices.size());
  std::vector<IpuActivity> activities(trace.ipus);
  for_each_in_parallel(
      trace.ipus, "Building the timeline", progress, [&](std::size_t, std::size_t index) {
        const IpuId ipu{static_cast<std::uint32_t>(index)};
        activities[index] = trace.has_tile_cycles() ? follow_tiles(timeline, ipu, progress)
                                                    : follow_stored_times(timeline, ipu);
      });
  find_stalls(activities, timeline, progress);
  return timeline;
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

CycleRange Timeline::time_of(ExecutedId id) const {
  const Trace::Step& step = trace->steps.at(id.value);
  const Cycles cycles = step_figures(*trace, id).cycles;
  Cycles end = 0;
  for (std::uint32_t slice = step.first_slice; slice < step.first_slice + step.slice_count;
       ++slice) {
    // An IPU that takes no part may be far ahead.
    if (cycles == 0 || trace->lists[trace->slices[slice].cycles].header().largest > 0)
      end = std::max(end, slice_times[slice].to);
  }
  return {end - cycles, end};
}

CycleRange Timeline::time_of(const Trace::Slice& slice) const {
  const Cycles end = slice_times[static_cast<std::size_t>(&slice - trace->slices.data())].to;
  return {end - trace->lists[slice.cycles].header().largest, end};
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

std::shared_ptr<const Timeline> timeline_of(const PoplarReport& report, const Progress& progress) {
  return derived(report, "timeline", progress, [](const PoplarReport& own, const Progress& shared) {
    const Part<Trace>& trace = own.trace(shared);
    Timeline timeline = own.client().store().index().get(
        "timeline", shared, [&] { return make_timeline(trace, shared); });
    timeline.trace = trace;
    return timeline;
  });
}

}  // namespace tilescope
