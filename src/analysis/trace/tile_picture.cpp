#include <algorithm>

#include "analysis/trace/trace_pictures.hpp"

namespace tilescope {
namespace {

/// The steps between two checkpoints are drawn as one when they fit in this many columns.
constexpr std::ptrdiff_t narrowest_replay_columns = 2;
/// Steps times tiles, for a quick picture.
constexpr std::size_t work_budget = 300'000;

/// Where tiles share a row, the one with the lowest of these is shown.
int precedence(std::uint8_t cell) {
  if (cell == TilePicture::idle) return TilePicture::idle;
  return cell + (is_sync(static_cast<StepKind>(cell)) ? static_cast<int>(step_kind_count) : 0);
}

/// The steps between two checkpoints.
struct Block {
  std::size_t index = 0;
  bool replayed = false;
};

/// `coarseness` widens the blocks that are drawn as one.
std::vector<Block> blocks_in_view(const TileCheckpoints::Ipu& ipu, std::span<const double> edges,
                                  std::ptrdiff_t coarseness) {
  std::vector<Block> blocks;
  auto edge = edges.begin();
  const auto first = std::ranges::upper_bound(
      ipu.bounds, edges.front(), {},
      [](const CycleRange& bounds) { return static_cast<double>(bounds.to); });
  for (auto index =
           static_cast<std::size_t>(std::max<std::ptrdiff_t>(first - ipu.bounds.begin(), 1) - 1);
       index < ipu.main_kinds.size() && static_cast<double>(ipu.bounds[index].from) < edges.back();
       ++index) {
    const auto from = static_cast<double>(ipu.bounds[index].to);
    const auto to = static_cast<double>(ipu.bounds[index + 1].to);
    while (edge != edges.end() && *edge < from) ++edge;
    const std::ptrdiff_t widest = narrowest_replay_columns * coarseness;
    const bool narrow = from >= edges.front() && to <= edges.back() &&
                        (edges.end() - edge <= widest || to <= edge[widest]);
    blocks.push_back({index, !narrow});
  }
  return blocks;
}

/// Of the narrow blocks that end in one column, keeps the last to stand for them all. Returns
/// whether that left any out.
bool keep_one_for_each_column(const TileCheckpoints::Ipu& ipu, std::span<const double> edges,
                              std::vector<Block>& blocks) {
  const auto end_of = [&](const Block& block) {
    return static_cast<double>(ipu.bounds[block.index + 1].to);
  };
  auto edge = edges.begin();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    while (edge + 1 != edges.end() && *edge <= end_of(blocks[i])) ++edge;
    const bool covered = i + 1 < blocks.size() && !blocks[i].replayed && !blocks[i + 1].replayed &&
                         end_of(blocks[i + 1]) < *edge;
    if (i == 0 || !covered) blocks[kept++] = blocks[i];
  }
  const bool fewer = kept < blocks.size();
  blocks.resize(kept);
  return fewer;
}

/// Follows one tile through the columns, and notes the kind that takes most of each.
class TileRowWriter {
 public:
  TileRowWriter(std::size_t tile, Cycles clock, std::uint8_t* line)
      : tile_(tile), clock_(clock), line_(line) {}

  [[nodiscard]] std::size_t tile() const { return tile_; }
  [[nodiscard]] Cycles clock() const { return clock_; }

  void draw_until(Cycles end, StepKind kind, std::span<const double> edges) {
    const auto from = static_cast<double>(std::exchange(clock_, end));
    const auto to = static_cast<double>(end);
    for (const double* edge = edges.data(); column_ + 1 < edges.size(); ++column_, longest_ = 0) {
      if (const double overlap = std::min(to, edge[column_ + 1]) - std::max(from, edge[column_]);
          overlap > longest_) {
        longest_ = overlap;
        line_[column_] = static_cast<std::uint8_t>(kind);
      }
      if (to < edge[column_ + 1]) break;
    }
  }

 private:
  std::size_t tile_;
  Cycles clock_;
  std::uint8_t* line_;
  std::size_t column_ = 0;
  double longest_ = 0;
};

/// Step by step and not tile by tile, since a step's cycles lie together in memory.
void draw_blocks(const Timeline& timeline, const TileCheckpoints& checkpoints, IpuId id,
                 std::span<const Block> blocks, std::span<const double> edges,
                 std::span<TileRowWriter> writers, const Progress& progress) {
  const TileCheckpoints::Ipu& ipu = checkpoints.ipus[id.value];
  const std::vector<Timeline::Ipu::Entry>& entries = timeline.ipus[id.value].entries;
  for (const Block& block : blocks) {
    progress.throw_if_cancelled();
    if (!block.replayed) {
      const CycleList clocks = ipu.saved[ipu.clocks[block.index + 1]];
      const CycleList kinds = ipu.saved[ipu.main_kinds[block.index]];
      CycleList::Cursor clock(clocks);
      CycleList::Cursor kind(kinds);
      for (TileRowWriter& writer : writers)
        writer.draw_until(clock[writer.tile()], static_cast<StepKind>(kind[writer.tile()]), edges);
      continue;
    }
    const std::size_t start = block.index * checkpoints.interval;
    for (const Timeline::Ipu::Entry& entry : std::span(entries).subspan(
             start, std::min(checkpoints.interval, entries.size() - start))) {
      const CycleList list = timeline.trace->lists[entry.cycles];
      const StepKind kind = timeline.trace->steps[entry.step.value].kind;
      CycleList::Cursor by_tile(list);
      for (TileRowWriter& writer : writers) {
        if (const Cycles cycles = by_tile[writer.tile()]; cycles > 0)
          writer.draw_until(writer.clock() + cycles, kind, edges);
      }
    }
  }
}

}  // namespace

TilePicture picture_tiles(const Timeline& timeline, const TileCheckpoints& checkpoints,
                          const TilePictureQuery& query, Effort effort, const Progress& progress) {
  const std::size_t columns = query.edges.size() - 1;
  const std::size_t width = timeline.trace->tiles_per_ipu;
  const std::size_t first_tile = query.tiles.first.value;
  const std::size_t tiles = query.tiles.size();
  TilePicture picture{std::vector(query.rows * columns, TilePicture::idle)};
  std::vector<std::uint8_t> lines;
  for (std::size_t index = first_tile / width; index * width < first_tile + tiles; ++index) {
    const TileCheckpoints::Ipu& ipu = checkpoints.ipus.at(index);
    std::vector<Block> blocks;
    std::size_t stride = 1;
    // A quick picture with few tiles left sums up more steps instead.
    constexpr std::size_t fewest_tiles = 64;
    for (std::ptrdiff_t coarseness = 1; coarseness <= 16; coarseness *= 4) {
      blocks = blocks_in_view(ipu, query.edges, coarseness);
      if (effort == Effort::Complete) break;
      if (keep_one_for_each_column(ipu, query.edges, blocks)) picture.thinned = true;
      const auto replayed =
          static_cast<std::size_t>(std::ranges::count_if(blocks, &Block::replayed));
      stride =
          1 + ((blocks.size() + (replayed * checkpoints.interval) + columns) * tiles / work_budget);
      picture.thinned = picture.thinned || stride > 1;
      if (stride == 1 || tiles / stride >= fewest_tiles) break;
    }
    if (blocks.empty()) continue;
    const std::size_t from = std::max(first_tile, index * width);
    const std::size_t end = std::min(first_tile + tiles, (index + 1) * width);
    lines.assign((end - from + stride - 1) / stride * columns, TilePicture::idle);
    std::vector<TileRowWriter> writers;
    for (std::size_t tile = from; tile < end; tile += stride)
      writers.emplace_back(tile % width, ipu.saved[ipu.clocks[blocks.front().index]][tile % width],
                           &lines[writers.size() * columns]);
    draw_blocks(timeline, checkpoints, {static_cast<std::uint32_t>(index)}, blocks, query.edges,
                writers, progress);

    for (std::size_t row = 0; row < query.rows; ++row) {
      const std::size_t top = first_tile + (row * tiles / query.rows);
      const std::size_t bottom =
          std::min(end, std::max(top + 1, first_tile + ((row + 1) * tiles / query.rows)));
      std::uint8_t* cells = &picture.cells[row * columns];
      for (std::size_t tile = std::max(top, from); tile < bottom; tile += stride) {
        std::transform(
            cells, cells + columns, &lines[(tile - from) / stride * columns], cells,
            [](std::uint8_t a, std::uint8_t b) { return precedence(a) <= precedence(b) ? a : b; });
      }
    }
  }
  return picture;
}

std::optional<ExecutedId> step_at(const Timeline& timeline, const TileCheckpoints& checkpoints,
                                  TileId tile, Cycles cycle) {
  const Trace& trace = *timeline.trace;
  if (tile.value >= trace.tiles() || cycle < 0 || !trace.has_tile_cycles()) return std::nullopt;
  const std::size_t index = tile.value / trace.tiles_per_ipu;
  const TileCheckpoints::Ipu& ipu = checkpoints.ipus[index];
  const std::vector<Timeline::Ipu::Entry>& entries = timeline.ipus[index].entries;
  const std::size_t local = tile.value % trace.tiles_per_ipu;
  const auto checkpoint =
      std::ranges::upper_bound(ipu.clocks, cycle, {},
                               [&](CycleListId clocks) { return ipu.saved[clocks][local]; }) -
      1;
  Cycles clock = ipu.saved[*checkpoint][local];
  for (std::size_t i =
           static_cast<std::size_t>(checkpoint - ipu.clocks.begin()) * checkpoints.interval;
       i < entries.size(); ++i) {
    clock += trace.lists[entries[i].cycles][local];
    if (clock > cycle) return entries[i].step;
  }
  return std::nullopt;
}

}  // namespace tilescope
