#pragma once

#include <map>
#include <optional>
#include <span>

#include "tilescope/model/compilation.hpp"
#include "tilescope/model/cycle_list.hpp"

namespace tilescope {

/// A position in a trace: one execution of a program, or a sync.
using ExecutedId = Id<struct ExecutedTag>;
enum class StepKind : std::uint8_t {
  Compute,
  Exchange,
  GlobalExchange,
  StreamCopy,
  InternalSync,
  ExternalSync
};
inline constexpr std::size_t step_kind_count = 6;
inline bool is_sync(StepKind kind) {
  return kind >= StepKind::InternalSync;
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
  /// The end of the latest tile's timeline.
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

  [[nodiscard]] std::uint32_t tiles() const { return ipus * tiles_per_ipu; }
  [[nodiscard]] std::span<const Slice> slices_of(ExecutedId id) const {
    return std::span(slices).subspan(steps[id.value].first_slice, steps[id.value].slice_count);
  }
  /// Its name, or else its type.
  [[nodiscard]] std::string label(ExecutedId id) const;
};

}  // namespace tilescope
