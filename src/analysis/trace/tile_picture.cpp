#include <algorithm>

#include "tilescope/analysis/trace_pictures.hpp"

namespace tilescope {
namespace {

/// The steps between two checkpoints are drawn as one when they fit in this many columns.
constexpr double narrowest_replay_columns = 2;
/// Steps times tiles, for one picture.
constexpr std::size_t work_budget = 2'000'000;

/// A step, or all the steps between two checkpoints.
struct Stretch {
  std::size_t block = 0;
  std::optional<CycleList> cycles;
  StepKind kind = StepKind::Compute;
};

std::vector<Stretch> stretches_in_view(const Timeline& timeline, const Timeline::Ipu& ipu,
                                       std::span<const double> edges, bool& exact) {
  std::vector<Stretch> stretches;
  const auto column_of = [&](Cycles cycle) {
    return static_cast<double>(std::ranges::lower_bound(edges, static_cast<double>(cycle)) -
                               edges.begin());
  };
  const auto first = std::ranges::upper_bound(
      ipu.checkpoint_bounds, edges.front(), {},
      [](const CycleRange& bounds) { return static_cast<double>(bounds.to); });
  for (auto block = static_cast<std::size_t>(
           std::max<std::ptrdiff_t>(first - ipu.checkpoint_bounds.begin(), 1) - 1);
       block < ipu.main_kinds.size() &&
       static_cast<double>(ipu.checkpoint_bounds[block].from) < edges.back();
       ++block) {
    const CycleRange time{ipu.checkpoint_bounds[block].to, ipu.checkpoint_bounds[block + 1].to};
    const bool inside = static_cast<double>(time.from) >= edges.front() &&
                        static_cast<double>(time.to) <= edges.back();
    if (inside && column_of(time.to) - column_of(time.from) <= narrowest_replay_columns) {
      stretches.push_back({block});
      exact = false;
      continue;
    }
    const std::size_t start = block * timeline.checkpoint_interval;
    for (const Timeline::Ipu::Entry& entry :
         std::span(ipu.entries)
             .subspan(start, std::min(timeline.checkpoint_interval, ipu.entries.size() - start))) {
      stretches.push_back({block, timeline.trace->lists[entry.cycles],
                           timeline.trace->steps[entry.step.value].kind});
    }
  }
  return stretches;
}

/// The kind that takes most of each column, on one tile.
void trace_tile(const Timeline::Ipu& ipu, const std::vector<Stretch>& stretches, std::size_t tile,
                std::span<const double> edges, std::span<std::uint8_t> line) {
  std::ranges::fill(line, TilePicture::idle);
  Cycles clock = ipu.checkpoints[stretches.front().block][tile];
  std::size_t column = 0;
  double longest = 0;
  for (const Stretch& stretch : stretches) {
    const auto from = static_cast<double>(clock);
    clock =
        stretch.cycles ? clock + (*stretch.cycles)[tile] : ipu.checkpoints[stretch.block + 1][tile];
    const auto to = static_cast<double>(clock);
    const auto kind = static_cast<std::uint8_t>(
        stretch.cycles ? stretch.kind : ipu.main_kinds[stretch.block][tile]);
    for (; column < line.size(); ++column, longest = 0) {
      if (const double overlap = std::min(to, edges[column + 1]) - std::max(from, edges[column]);
          overlap > longest) {
        longest = overlap;
        line[column] = kind;
      }
      if (to < edges[column + 1]) break;
    }
  }
}

}  // namespace

TilePicture picture_tiles(const Timeline& timeline, TileRange tiles, std::size_t rows,
                          std::span<const double> edges) {
  const std::size_t columns = edges.size() - 1;
  const std::uint32_t width = timeline.trace->tiles_per_ipu;
  TilePicture picture{std::vector(rows * columns, TilePicture::idle)};
  std::map<std::uint32_t, std::vector<Stretch>> by_ipu;
  std::size_t most_stretches = 0;
  for (std::uint32_t ipu = tiles.first.value / width; ipu * width < tiles.end.value; ++ipu) {
    by_ipu[ipu] = stretches_in_view(timeline, timeline.ipus.at(ipu), edges, picture.exact);
    most_stretches = std::max(most_stretches, by_ipu[ipu].size());
  }
  const std::size_t stride = 1 + ((most_stretches + (columns / 2)) * tiles.size() / work_budget);
  if (stride > 1) picture.exact = false;
  std::vector<std::uint8_t> line(columns);
  std::optional<std::size_t> traced;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t first = tiles.first.value + (row * tiles.size() / rows);
    const std::size_t end =
        std::max(first + 1, tiles.first.value + ((row + 1) * tiles.size() / rows));
    const std::span cells = std::span(picture.cells).subspan(row * columns, columns);
    for (std::size_t tile = first; tile < end; tile += stride) {
      const auto ipu = static_cast<std::uint32_t>(tile / width);
      if (by_ipu[ipu].empty()) continue;
      // Over the budget, a tile stands for the next few of its IPU, even in other rows.
      if (!traced || tile >= *traced + stride || *traced / width != ipu) {
        trace_tile(timeline.ipus[ipu], by_ipu[ipu], tile % width, edges, line);
        traced = tile;
      }
      // Kinds of work come before syncs in StepKind, and idle comes last.
      std::ranges::transform(cells, line, cells.begin(),
                             [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
    }
  }
  return picture;
}

std::optional<ExecutedId> step_at(const Timeline& timeline, TileId tile, Cycles cycle) {
  const Trace& trace = *timeline.trace;
  if (tile.value >= trace.tiles() || cycle < 0) return std::nullopt;
  const Timeline::Ipu& ipu = timeline.ipus[tile.value / trace.tiles_per_ipu];
  const std::size_t local = tile.value % trace.tiles_per_ipu;
  const auto checkpoint = std::ranges::upper_bound(ipu.checkpoints, cycle, {},
                                                   [local](const std::vector<Cycles>& clocks) {
                                                     return clocks[local];
                                                   }) -
                          1;
  Cycles clock = (*checkpoint)[local];
  for (std::size_t i = static_cast<std::size_t>(checkpoint - ipu.checkpoints.begin()) *
                       timeline.checkpoint_interval;
       i < ipu.entries.size(); ++i) {
    clock += trace.lists[ipu.entries[i].cycles][local];
    if (clock > cycle) return ipu.entries[i].step;
  }
  return std::nullopt;
}

}  // namespace tilescope
