#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "tilescope/model/memory.hpp"
#include "tilescope/model/timing.hpp"

namespace tilescope {

/// What the report has about one program. Per-tile lists are empty when it has none.
struct ProgramDetails {
  struct Vertices {
    std::string type;
    std::vector<std::int64_t> by_tile;
  };
  struct Stream {
    std::string name;
    bool to_host = false;
    /// The compiler's own summary of what is copied.
    std::string regions;
  };

  std::optional<ContextId> compute_set_context;
  /// Includes its children's.
  BytesByTile control_code;
  /// The compiler's estimates for one execution.
  std::vector<Cycles> estimated_cycles;
  std::vector<std::int64_t> flops;
  std::vector<Vertices> vertices;
  BytesByTile sent;
  BytesByTile received;
  BytesByTile exchange_code;
  /// The compiler's own summaries of an exchange's variables.
  std::string sources;
  std::string destinations;
  std::vector<Stream> streams;
  std::optional<std::int64_t> repeat_count;
  std::string sync_type;
  /// How many tiles a Sans or SyncAns applies to.
  std::optional<std::int64_t> listed_tiles;
  /// A compute set's cycles in one execution, as the run recorded them. The profile has
  /// them by tile or by IPU, according to debug.computeInstrumentationLevel.
  std::vector<Cycles> run_cycles;
  std::vector<Cycles> run_cycles_by_ipu;
  /// Of those two.
  Timing timing = Timing::Replayed;
  /// Divides the lists above into IPUs.
  std::uint32_t tiles_per_ipu = 0;
};

struct VertexType {
  std::string name;
  /// Of one vertex's state.
  Bytes size = 0;
};

/// A compute set by itself, whether or not a program runs it.
struct ComputeSet {
  std::string name;
  std::vector<ProgramDetails::Vertices> vertices;
  /// As in ProgramDetails.
  std::vector<Cycles> estimated_cycles;
  std::vector<Cycles> run_cycles;
};

/// A compute set's vertices of one type, on some tiles.
struct VertexGroup {
  ComputeSetId compute_set;
  std::string compute_set_name;
  std::string type;
  /// Of one vertex's state.
  Bytes vertex_bytes = 0;
  std::int64_t count = 0;
  /// How many of the tiles have any.
  std::int64_t tiles = 0;
  std::int64_t most_on_a_tile = 0;
  /// Their sum, and the longest one's. Only a run that timed each vertex has them, and since it
  /// does not say where a vertex is, only for the whole device.
  std::optional<Cycles> cycles;
  std::optional<Cycles> longest_cycles;
};

/// What some exchanges and stream copies move together, and the code that they take.
struct ExchangeByTile {
  BytesByTile sent;
  BytesByTile received;
  /// Empty unless one of them is an exchange within an IPU.
  BytesByTile code;
};

/// What each program and compute set costs, summed over tiles, with nothing in two entries.
struct ProgramCosts {
  struct OfProgram {
    /// Without its children's.
    Bytes control_code = 0;
    /// Programs that share an exchange leave its code to the first.
    Bytes exchange_code = 0;
    /// An estimate for the slowest tile, for an exchange or a stream copy.
    std::optional<Cycles> transfer_cycles;
  };
  struct OfComputeSet {
    ComputeSetId id;
    std::string name;
    std::optional<ContextId> context;
    Bytes vertex_state = 0;
    /// An estimate for the slowest tile.
    std::optional<Cycles> cycles;
    std::optional<std::int64_t> flops;
    /// Of the slowest tile, in one execution. Read only from a profile that has no steps.
    std::optional<Cycles> run_cycles;
  };

  /// Indexed by ProgramId.
  std::vector<OfProgram> programs;
  /// In id order.
  std::vector<OfComputeSet> compute_sets;
  std::vector<std::string> warnings;

  /// Null for none, and for one that the profile does not list.
  [[nodiscard]] const OfComputeSet* find(std::optional<ComputeSetId> id) const {
    if (!id) return nullptr;
    // Ids usually count from 0 without holes.
    if (id->value < compute_sets.size() && compute_sets[id->value].id == id)
      return &compute_sets[id->value];
    const auto found = std::ranges::lower_bound(compute_sets, *id, {}, &OfComputeSet::id);
    return found != compute_sets.end() && found->id == id ? &*found : nullptr;
  }
};

/// The program's variables that a compute set's vertices are connected to. The profile does not
/// say which it reads and which it writes.
struct ComputeSetOperands {
  ComputeSetId id;
  std::vector<UnloweredId> variables;
};

}  // namespace tilescope
