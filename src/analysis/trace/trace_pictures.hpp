#pragma once

#include "analysis/trace/tile_checkpoints.hpp"

namespace tilescope {

/// The steps whose name or type contains `text`, in any case, and that are of `kind` if given.
std::vector<ExecutedId> find_steps(const Trace& trace, std::string_view text,
                                   std::optional<StepKind> kind);

/// What each tile is doing at each of some times.
struct TilePicture {
  static constexpr std::uint8_t idle = 0xff;
  /// Row by row: a StepKind, or idle.
  std::vector<std::uint8_t> cells;
  /// It passed over some tiles, to keep to its budget.
  bool thinned = false;
};

struct TilePictureQuery {
  TileRange tiles;
  std::size_t rows = 0;
  /// Column i covers cycles [edges[i], edges[i + 1]).
  std::vector<double> edges;

  bool operator==(const TilePictureQuery& other) const {
    return tiles.first == other.tiles.first && tiles.end == other.tiles.end && rows == other.rows &&
           edges == other.edges;
  }
};

/// Quick costs what the picture's size does, whatever the trace's. Complete looks at every tile.
enum class Effort : std::uint8_t { Quick, Complete };

/// Each cell shows the kind of step that takes most of it, replayed from the nearest checkpoint.
/// Where tiles share a row, work is shown before sync, so the one slow tile stays visible.
TilePicture picture_tiles(const Timeline& timeline, const TileCheckpoints& checkpoints,
                          const TilePictureQuery& query, Effort effort,
                          const Progress& progress = {});

/// The step that a tile is in at a cycle.
std::optional<ExecutedId> step_at(const Timeline& timeline, const TileCheckpoints& checkpoints,
                                  TileId tile, Cycles cycle);

/// Zero on IPUs that take no part. It ends with the last IPU that was profiled. Throws Unavailable
/// for a step whose cycles by tile were not captured.
std::vector<Cycles> cycles_by_tile(const Trace& trace, ExecutedId id);

}  // namespace tilescope
