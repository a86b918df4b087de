#pragma once

#include <cstring>
#include <limits>
#include <optional>
#include <span>

#include "tilescope/core/string_pool.hpp"
#include "tilescope/model/compilation.hpp"

namespace tilescope {

/// A position in a trace: one execution of a program, or a sync.
using ExecutedId = Id<struct ExecutedTag>;
using CycleListId = Id<struct CycleListTag>;

/// One step's cycles on each tile of one IPU: a base, and an offset for each tile in as few bytes
/// as the largest needs. Any tile can be read at once, which run lengths do not allow.
class CycleList {
 public:
  struct Header {
    Cycles base = 0;
    Cycles largest = 0;
    Cycles sum = 0;
    std::uint32_t active_tiles = 0;
    std::uint32_t width_bytes = 0;
  };

  explicit CycleList(std::string_view packed) : offsets_(packed.data() + sizeof(Header)) {
    std::memcpy(&header_, packed.data(), sizeof(Header));
  }

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] Cycles operator[](std::size_t tile) const {
    switch (header_.width_bytes) {
      case 0:
        return header_.base;
      case 1:
        return at<std::uint8_t>(tile);
      case 2:
        return at<std::uint16_t>(tile);
      case 4:
        return at<std::uint32_t>(tile);
      default:
        return at<std::int64_t>(tile);
    }
  }

  /// When the active tiles start and end. With none, the earliest are after the latest.
  struct Passage {
    Cycles earliest_start = std::numeric_limits<Cycles>::max();
    Cycles latest_start = 0;
    Cycles earliest_end = std::numeric_limits<Cycles>::max();
    Cycles latest_end = 0;
  };

  // These take a value for each tile, and use vector instructions.
  void add_to(std::span<Cycles> totals) const;
  /// Adds to each tile's clock.
  Passage advance(std::span<Cycles> clocks) const;

 private:
  template <typename Offset>
  [[nodiscard]] Cycles at(std::size_t tile) const {
    Offset offset = 0;
    std::memcpy(&offset, offsets_ + (tile * sizeof(Offset)), sizeof(Offset));
    return header_.base + offset;
  }

  Header header_;
  const char* offsets_;
};

/// Equal lists, which loops make many of, are kept once.
class CycleLists {
 public:
  /// Throws Unavailable past 8 GiB.
  CycleListId add(std::span<const Cycles> by_tile);
  [[nodiscard]] CycleList operator[](CycleListId id) const { return CycleList(pool_[{id.value}]); }

 private:
  StringPool pool_;
  std::uint64_t size_bytes_ = 0;
};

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
    /// Only in a JSON trace; a profile has them with the program.
    std::optional<Bytes> bytes_in;
    std::optional<Bytes> bytes_out;
    std::uint32_t first_slice = 0;
    std::uint32_t slice_count = 0;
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
