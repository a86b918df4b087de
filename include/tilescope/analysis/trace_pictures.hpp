#pragma once

#include "tilescope/analysis/overview.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/analysis/timeline.hpp"

namespace tilescope {

/// The steps whose name or type contains `text`, in any case, and that are of `kind` if given.
std::vector<ExecutedId> find_steps(const Trace& trace, std::string_view text,
                                   std::optional<StepKind> kind);

struct Lane {
  enum class Kind : std::uint8_t { Runs, Flame, Steps, Blocks };
  struct Bar {
    CycleRange time;
    /// The first that it covers. Blocks have none.
    ExecutedId step;
    StringId label;
  };

  Kind kind = Kind::Steps;
  /// Empty when it continues the lane above.
  std::string title;
  /// Ascending, and never overlapping.
  std::vector<Bar> bars;
};

struct Lanes {
  std::vector<Lane> lanes;
  StringPool labels;
};

enum class Flame : std::uint8_t { None, NamePaths, DebugContexts };

/// Steps overlap, so each is drawn for the time by which it takes its IPU's latest tile further.
/// Stream copies have a lane of their own. `ipu` chooses one IPU.
Lanes make_lanes(const Report& report, const Timeline& timeline, Flame flame,
                 std::optional<IpuId> ipu, const Progress& progress = {});

/// What each tile is doing at each of some times.
struct TilePicture {
  static constexpr std::uint8_t idle = 0xff;
  /// Row by row: a StepKind, or idle.
  std::vector<std::uint8_t> cells;
  /// False when it had to pass over some tiles, or to sum steps up, to stay quick.
  bool exact = true;
};

/// Column i covers cycles [edges[i], edges[i + 1]), and shows the step that takes most of it.
/// Where tiles share a row, work is shown before sync, so the one slow tile stays visible.
/// It starts from checkpoints, and its cost is bounded by the picture's size, not the trace's.
TilePicture picture_tiles(const Timeline& timeline, TileRange tiles, std::size_t rows,
                          std::span<const double> edges);

/// The step that a tile is in at a cycle.
std::optional<ExecutedId> step_at(const Timeline& timeline, TileId tile, Cycles cycle);

/// Over all tiles; zero on IPUs that take no part.
SeriesSet step_cycles_by_tile(const Trace& trace, ExecutedId id);
std::vector<Fact> step_facts(const Timeline& timeline, ExecutedId id);

}  // namespace tilescope
