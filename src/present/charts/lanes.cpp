#include "tilescope/present/lanes.hpp"

#include <algorithm>

#include "tilescope/analysis/attribution/sources.hpp"
#include "tilescope/analysis/trace/trace_pictures.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

/// As deep as debug contexts may be nested. It bounds the work that one name can cause.
constexpr std::size_t deepest_flame = 1000;
constexpr std::ptrdiff_t deepest_blocks = 3;

/// A step's path from the top, each level labelled by its whole prefix.
class Paths {
 public:
  Paths(const Report& report, const Trace& trace, Flame flame, StringPool& labels,
        const Progress& progress)
      : trace_(trace), labels_(labels) {
    if (flame != Flame::DebugContexts) return;
    contexts_ = &*report.debug_contexts(progress);
    programs_ = &*report.programs(progress);
  }

  const std::vector<StringId>& of(ExecutedId id) {
    const Trace::Step& step = trace_.steps[id.value];
    const ContextId context = context_of(id);
    const auto [entry, added] =
        known_.try_emplace(contexts_ != nullptr ? context.value : step.name.value);
    std::vector<StringId>& path = entry->second;
    if (!added) return path;
    if (contexts_ != nullptr) {
      for (const DebugContext* at = contexts_->find(context); at != nullptr;
           at = contexts_->parent_of(*at)) {
        path.insert(path.begin(), labels_.intern(std::string(contexts_->strings[at->layer]) + ": " +
                                                 context_name(*contexts_, *at)));
      }
    } else {
      // A copy lists its variables in braces, and their paths are not part of its own.
      const std::string_view whole = trace_.strings[step.name];
      const std::string_view name = whole.substr(0, whole.find('{'));
      for (std::size_t slash = name.find('/', 1);
           slash != std::string_view::npos && path.size() < deepest_flame;
           slash = name.find('/', slash + 1))
        path.push_back(labels_.intern(name.substr(0, slash)));
    }
    path.resize(std::min(path.size(), deepest_flame));
    return path;
  }

 private:
  /// A step in a function is under the operation that called it.
  [[nodiscard]] ContextId context_of(ExecutedId id) const {
    const std::optional<ProgramId> program = trace_.steps[id.value].program;
    if (programs_ == nullptr || !program) return {};
    const ContextId own = (*programs_)[*program].context.value_or(ContextId());
    for (const ContextId caller :
         caller_contexts(*contexts_, *programs_, trace_, trace_.call_of(id), own)) {
      if (caller.value != 0) return caller;
    }
    return own;
  }

  const Trace& trace_;
  StringPool& labels_;
  const DebugContexts* contexts_ = nullptr;
  const Programs* programs_ = nullptr;
  std::map<std::uint32_t, std::vector<StringId>> known_;
};

/// A bar goes on across the syncs between its steps, but not while it waits for another IPU.
std::vector<Lane> flame_above(const Lane& steps, const Trace& trace, Paths& paths) {
  std::vector<Lane> levels;
  std::size_t open_levels = 0;
  for (const Lane::Bar& bar : steps.bars) {
    const Trace::Step& step = trace.steps[bar.step.value];
    if (step.kind == StepKind::InternalSync) continue;
    const std::vector<StringId>& path = paths.of(bar.step);
    if (levels.size() < path.size()) levels.resize(path.size(), {.kind = Lane::Kind::Flame});
    for (std::size_t level = 0; level < path.size(); ++level) {
      std::vector<Lane::Bar>& bars = levels[level].bars;
      if (level < open_levels && bars.back().label == path[level]) {
        bars.back().time.to = bar.time.to;
      } else {
        bars.push_back({bar.time, bar.step, path[level]});
      }
    }
    open_levels = path.size();
  }
  return levels;
}

/// Each tile has its own clock, and so its own lanes.
void add_block_lanes(const Trace& trace, IpuId ipu, bool every_tile, Lanes& result) {
  std::vector<Lane>& lanes = result.lanes;
  std::optional<TileId> tile;
  std::ptrdiff_t first_level = 0;
  for (auto block = std::ranges::lower_bound(trace.blocks, TileId{ipu.value * trace.tiles_per_ipu},
                                             {}, &Trace::Block::tile);
       block != trace.blocks.end() && block->tile.value / trace.tiles_per_ipu == ipu.value;
       ++block) {
    if (block->tile != tile) {
      if (tile && !every_tile) return;
      tile = block->tile;
      first_level = std::ssize(lanes);
    }
    auto level = std::find_if(lanes.begin() + first_level, lanes.end(), [&](const Lane& lane) {
      return lane.bars.back().time.to <= block->from;
    });
    const std::ptrdiff_t depth = level - lanes.begin() - first_level;
    if (depth == deepest_blocks) continue;
    if (level == lanes.end())
      level = lanes.insert(
          level, {Lane::Kind::Blocks, depth == 0 ? "tile " + std::to_string(tile->value) : "", {}});
    level->bars.push_back({{block->from, block->to}, {}, result.labels.intern(block->name)});
  }
}

}  // namespace

Lanes make_lanes(const Report& report, const Timeline& timeline, Flame flame,
                 std::optional<IpuId> only_ipu, const Progress& progress) {
  const Trace& trace = *timeline.trace;
  if (only_ipu) trace.require_measured(*only_ipu);
  Lanes result;
  std::vector<Lane> steps(trace.ipus);
  std::vector<Lane> streams(trace.ipus, {.kind = Lane::Kind::Streams, .title = "host"});
  Lane runs{.kind = Lane::Kind::Runs, .title = "Runs"};
  for (const Trace::Run& run : trace.runs) {
    const Cycles start = runs.bars.empty() ? 0 : runs.bars.back().time.to;
    Cycles end = start;
    for (ExecutedId id = run.first; id < run.end; ++id.value) {
      if (id.value % 4096 == 0)
        progress.report("Arranging the steps", id.value, trace.steps.size());
      for (const Trace::Slice& slice : trace.slices_of(id)) {
        const Cycles to =
            timeline.slice_times[static_cast<std::size_t>(&slice - trace.slices.data())].to;
        end = std::max(end, to);
        std::vector<Lane::Bar>& bars =
            (trace.steps[id.value].kind == StepKind::StreamCopy ? streams : steps)[slice.ipu.value]
                .bars;
        const Cycles from = std::max(bars.empty() ? 0 : bars.back().time.to,
                                     to - trace.lists[slice.cycles].header().largest);
        if (from < to && !timeline.host_syncs[id.value]) bars.push_back({{from, to}, id, {}});
      }
    }
    runs.bars.push_back(
        {{start, end},
         run.first,
         result.labels.intern(run.name.empty() ? "Run " + std::to_string(runs.bars.size())
                                               : run.name)});
  }
  if (!runs.bars.empty()) result.lanes.push_back(std::move(runs));

  Paths paths(report, trace, flame, result.labels, progress);
  for (IpuId ipu; ipu.value < trace.ipus; ++ipu.value) {
    if (only_ipu.value_or(ipu) != ipu || !trace.is_measured(ipu)) continue;
    if (trace.steps.empty()) {
      add_block_lanes(trace, ipu, true, result);
      continue;
    }
    std::vector<Lane> group =
        flame == Flame::None ? std::vector<Lane>() : flame_above(steps[ipu.value], trace, paths);
    if (!group.empty()) steps[ipu.value].title = "steps";
    group.push_back(std::move(steps[ipu.value]));
    group.front().title = Scope(ipu).name();
    group.front().starts_group = true;
    if (!streams[ipu.value].bars.empty()) group.push_back(std::move(streams[ipu.value]));

    std::ranges::move(group, std::back_inserter(result.lanes));
    add_block_lanes(trace, ipu, only_ipu.has_value() || trace.ipus == 1, result);
  }
  return result;
}

}  // namespace tilescope
