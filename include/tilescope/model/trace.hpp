#pragma once

#include <map>
#include <optional>
#include <span>

#include "tilescope/core/part.hpp"
#include "tilescope/model/compilation.hpp"
#include "tilescope/model/cycle_list.hpp"

namespace tilescope {

/// A position in a trace: one execution of a program, or a sync.
using ExecutedId = Id<struct ExecutedTag>;
/// A position in Trace::calls.
using CallId = Id<struct CallTag>;

enum class StepKind : std::uint8_t {
  Compute,
  Exchange,
  GlobalExchange,
  StreamCopy,
  InternalSync,
  ExternalSync,
  CodeCopy,
  /// Control flow, or a type that Tilescope does not know.
  Other
};
inline constexpr std::size_t step_kind_count = 8;
inline bool is_sync(StepKind kind) {
  return kind == StepKind::InternalSync || kind == StepKind::ExternalSync;
}

/// What a program did when it ran. A tile's timeline is the running sum of its cycles over all
/// steps, syncs included.
struct Trace {
  struct Step {
    /// In the report's words.
    StringId type;
    StringId name;
    StepKind kind = StepKind::Compute;
    /// In the profile's program tree. A JSON trace has no tree.
    std::optional<ProgramId> program;
    std::uint32_t first_slice = 0;
    std::uint32_t slice_count = 0;
  };
  struct Transfer {
    std::optional<Bytes> bytes_in;
    std::optional<Bytes> bytes_out;
  };
  /// The part of a step on one IPU.
  struct Slice {
    IpuId ipu;
    CycleListId cycles;
  };
  /// One call of Engine::run: steps [first, end).
  struct Run {
    std::string name;
    ExecutedId first;
    ExecutedId end;
    std::vector<Option> parameters;
    /// More than one for a JSON trace, which does not say at which steps its runs start.
    std::uint32_t engine_runs = 1;
    // The rest is as the profile stored it, and empty where it did not.
    std::optional<double> measured_clock_hz;
    /// Each IPU's cycle counter when the run started, and when it ended.
    std::vector<Cycles> start_cycles;
    std::vector<Cycles> end_cycles;
    std::optional<Cycles> stored_cycles;
    /// By the host's clock, from the Unix epoch.
    std::optional<std::int64_t> start_us;
    std::optional<std::int64_t> duration_us;
  };
  /// A call of a function, by one way through the program tree.
  struct Call {
    ProgramId program;
    /// The call that this one is inside, or 0.
    CallId caller;
  };
  /// A measurement of lightweight profiling, on one tile's clock.
  struct Block {
    TileId tile;
    Cycles from = 0;
    Cycles to = 0;
    std::string name;
  };

  std::uint32_t ipus = 1;
  std::uint32_t tiles_per_ipu = 0;
  std::optional<double> clock_hz;
  /// Compute sets were timed on one tile, and that time stands for every tile. Their balance is
  /// then 100% whatever it really was.
  bool compute_timed_on_one_tile = false;
  /// The end of the latest tile's timeline. Without steps, that of the last block.
  Cycles cycles = 0;
  std::vector<Step> steps;
  std::vector<Slice> slices;
  CycleLists lists;
  /// Only in a JSON trace; a profile has them with the program.
  std::map<ExecutedId, Transfer> transfers;
  /// They cover all steps, in order.
  std::vector<Run> runs;
  /// By tile, then by start.
  std::vector<Block> blocks;
  StringPool strings;
  std::vector<std::string> warnings;
  /// Only when some steps lack their cycles by tile, so that no tile has a timeline: when each
  /// slice's tiles start and end, as the profile stored it.
  std::vector<CycleList::StartsAndEnds> stored_times;
  /// Those of the replicas that were not measured, ascending. They have no slices.
  std::vector<IpuId> absent_ipus;
  /// Why its cycles may not be those of whole runs of this program, as when it is cut short.
  std::optional<Absence> defect;
  /// The first stands for no call.
  std::vector<Call> calls{1};
  /// Indexed by ExecutedId. Empty when the program has no functions.
  std::vector<CallId> step_calls;
  /// As a JSON trace states it. A profile has it in its target.
  std::uint32_t replicas = 1;

  [[nodiscard]] std::uint32_t tiles() const { return ipus * tiles_per_ipu; }
  [[nodiscard]] std::span<const Slice> slices_of(ExecutedId id) const {
    return std::span(slices).subspan(steps[id.value].first_slice, steps[id.value].slice_count);
  }
  [[nodiscard]] bool has_tile_cycles() const { return stored_times.empty(); }
  [[nodiscard]] bool is_measured(IpuId ipu) const;
  [[nodiscard]] std::uint32_t measured_ipus() const {
    return ipus - static_cast<std::uint32_t>(absent_ipus.size());
  }
  /// The call that the step ran in. 0 outside functions, and where the trace does not tell.
  [[nodiscard]] CallId call_of(ExecutedId id) const {
    return step_calls.empty() ? CallId() : step_calls[id.value];
  }
  /// Each throws Unavailable, with the option that captures what the trace lacks.
  void require_steps() const;
  void require_tile_cycles() const;
  void require_measured(IpuId ipu) const;
  /// Its name, or else its type.
  [[nodiscard]] std::string label(ExecutedId id) const;
};

/// Why there is nothing to show tile by tile.
Absence missing_tile_cycles();

}  // namespace tilescope
