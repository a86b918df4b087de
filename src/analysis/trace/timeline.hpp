#pragma once

#include "analysis/trace/cycle_ranges.hpp"
#include "core/ranges.hpp"
#include "report/poplar/poplar_report.hpp"

namespace tilescope {

/// A step's figures, over the tiles of the IPUs that it runs on.
struct StepFigures {
  /// Of its slowest tile.
  Cycles cycles = 0;
  Cycles tile_cycles = 0;
  std::int64_t tiles = 0;
  std::int64_t active_tiles = 0;

  /// The mean over the largest, among all tiles or the active ones. Empty if it took no cycles.
  [[nodiscard]] std::optional<double> tile_balance() const { return balance_over(tiles); }
  [[nodiscard]] std::optional<double> active_tile_balance() const {
    return balance_over(active_tiles);
  }

 private:
  [[nodiscard]] std::optional<double> balance_over(std::int64_t count) const {
    return cycles == 0 ? std::nullopt : std::optional(ratio(tile_cycles, count * cycles));
  }
};
StepFigures step_figures(const Trace& trace, ExecutedId id);
/// Those on which it takes any cycles.
std::vector<IpuId> active_ipus(const Trace& trace, ExecutedId id);

/// A time in which no tile of an IPU computes or exchanges with another, since the IPU as a whole
/// waits for something. So do all its tiles, whichever sync each of them is in.
struct Stall {
  enum class Reason : std::uint8_t { Host, OwnTransfer, OtherIpusTransfer, OtherIpu };

  CycleRange time;
  Reason reason = Reason::Host;
  /// For a transfer: its step, or a sync around it.
  ExecutedId transfer;
  /// For another IPU: the key of Timeline::Ipu::awaited.
  std::uint32_t sync_entry = 0;
  /// Summed over the IPU's tiles: what they spend of it in syncs, and so not in the transfer.
  Cycles waiting_tile_cycles = 0;
};

/// For stalls that ascend.
std::span<const Stall> stalls_meeting(std::span<const Stall> stalls, CycleRange range);
CycleRanges times_of(std::span<const Stall> stalls);

/// When everything in a trace happened, from one pass over its per-tile cycles.
struct Timeline {
  /// One IPU's steps.
  struct Ipu {
    struct Entry {
      ExecutedId step;
      CycleListId cycles;
    };
    std::vector<Entry> entries;
    /// Ascending and disjoint.
    std::vector<Stall> stalls;
    /// By the position in `entries` of a sync that joins IPUs, or their number for the end of the
    /// trace: the IPU that was the last to come, where that is another.
    std::map<std::uint32_t, IpuId> awaited;
  };

  Part<Trace> trace;
  /// For each of the trace's slices: from its first active tile's start to its last one's end.
  std::vector<CycleRange> slice_times;
  HostWaits waits;
  std::vector<Ipu> ipus;

  [[nodiscard]] Cycles device_cycles() const { return waits.device_time(trace->cycles); }
  /// The time of its slowest tile, ending when the step does. A whole step can span far longer,
  /// when some of its tiles are waiting for the host.
  [[nodiscard]] CycleRange time_of(ExecutedId id) const;
  /// The same for one of the trace's slices.
  [[nodiscard]] CycleRange time_of(const Trace::Slice& slice) const;
  /// When the first of its active tiles starts.
  [[nodiscard]] Cycles start_of(ExecutedId id) const;
  /// For each of the trace's runs: from the end of the one before it to its own.
  [[nodiscard]] std::vector<CycleRange> run_times() const;
  /// Calls `visit(position in the IPU's entries, position in the trace's slices)`, in order.
  template <typename Visit>
  void for_each_slice_on(IpuId ipu, Visit visit) const {
    const Trace& whole = *trace;
    std::uint32_t entry = 0;
    std::uint32_t slice = 0;
    for (const Ipu::Entry& own : ipus[ipu.value].entries) {
      if (slice < whole.steps[own.step.value].first_slice)
        slice = whole.steps[own.step.value].first_slice;
      while (whole.slices[slice].ipu != ipu) ++slice;
      visit(entry++, slice++);
    }
  }
};

/// A part of a trace.
struct StepFilter {
  std::optional<std::size_t> run;
  /// In wall cycles.
  std::optional<CycleRange> range;

  /// Those of the run that end in the range. A run that the trace lacks stands for all.
  [[nodiscard]] std::vector<ExecutedId> steps(const Timeline& timeline) const;
};

/// Made once for each report. Throws Unavailable when there is no trace.
std::shared_ptr<const Timeline> timeline_of(const PoplarReport& report,
                                            const Progress& progress = {});

}  // namespace tilescope
