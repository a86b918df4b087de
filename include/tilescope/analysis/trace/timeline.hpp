#pragma once

#include <tuple>
#include "tilescope/report/report.hpp"

namespace tilescope {

/// Cycles [from, to).
struct CycleRange {
  Cycles from = 0;
  Cycles to = 0;

  bool operator==(const CycleRange&) const = default;
};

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
    return cycles == 0 ? std::nullopt
                       : std::optional(static_cast<double>(tile_cycles) /
                                       static_cast<double>(count * cycles));
  }
};
StepFigures step_figures(const Trace& trace, ExecutedId id);

/// The times at which some tile waits for the host and no tile works. Wall time less these is
/// device time.
class HostWaits {
 public:
  HostWaits() = default;
  /// Ascending and disjoint.
  explicit HostWaits(std::vector<CycleRange> ranges);

  [[nodiscard]] const std::vector<CycleRange>& ranges() const { return ranges_; }
  [[nodiscard]] std::span<const CycleRange> meeting(CycleRange range) const;
  [[nodiscard]] Cycles within(CycleRange range) const {
    return before(range.to) - before(range.from);
  }
  [[nodiscard]] Cycles device_time(Cycles wall) const { return wall - before(wall); }
  /// At a wait, its end.
  [[nodiscard]] double wall_time(double device) const;

 private:
  [[nodiscard]] Cycles before(Cycles wall) const;

  std::vector<CycleRange> ranges_;
  /// The cycles waited before each range, and then in all.
  std::vector<Cycles> totals_{0};

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(ranges_, totals_); }
};

/// When everything in a trace happened, from one pass over its per-tile cycles.
struct Timeline {
  /// One IPU's steps, with every tile's clock saved now and then.
  struct Ipu {
    struct Entry {
      ExecutedId step;
      CycleListId cycles;
    };
    std::vector<Entry> entries;
    /// Each tile's clock before entry 0, before entry `checkpoint_interval`..., and at the end.
    /// Empty for a trace without cycles by tile.
    std::vector<CycleListId> checkpoints;
    /// The earliest and latest of each checkpoint's clocks.
    std::vector<CycleRange> checkpoint_bounds;
    /// The StepKind that each tile mostly did between one checkpoint and the next.
    std::vector<CycleListId> main_kinds;
    /// Holds those two.
    CycleLists saved;
  };

  Part<Trace> trace;
  /// For each of the trace's slices: from its first active tile's start to its last one's end.
  std::vector<CycleRange> slice_times;
  /// For each step: whether it is an External sync next to a stream copy, and so with the host.
  std::vector<bool> host_syncs;
  HostWaits waits;
  std::vector<Ipu> ipus;
  std::size_t checkpoint_interval = 1;

  [[nodiscard]] Cycles device_cycles() const { return waits.device_time(trace->cycles); }
  /// The time of its slowest tile, ending when the step does. A whole step can span far longer,
  /// when some of its tiles are waiting for the host.
  [[nodiscard]] CycleRange time_of(ExecutedId id) const;
  /// For each of the trace's runs: from the end of the one before it to its own.
  [[nodiscard]] std::vector<CycleRange> run_times() const;
};

Timeline make_timeline(Part<Trace> source, const Progress& progress = {});
/// Made once for each report. Throws Unavailable when there is no trace.
std::shared_ptr<const Timeline> timeline_of(const Report& report, const Progress& progress = {});

/// Stands in for the balance of compute when Trace::compute_timed_on_one_tile is set.
inline constexpr const char* unmeasured_balance =
    "not measured: compute was timed on one tile. Set debug.computeInstrumentationLevel to tile.";

/// "1,234 cycles (950 µs)", or without a clock "1,234 cycles".
std::string duration_text(const Trace& trace, Cycles cycles);

}  // namespace tilescope
