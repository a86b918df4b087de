#include "present/charts/lanes.hpp"

#include <algorithm>

#include "analysis/attribution/sources.hpp"
#include "analysis/attribution/step_names.hpp"
#include "analysis/trace/blocks.hpp"

namespace tilescope {
namespace {

/// As deep as debug contexts may be nested. It bounds the work that one name can cause.
constexpr std::size_t deepest_flame = 1000;

/// A step's path from the top, each level labelled by its whole prefix.
class Paths {
 public:
  Paths(const PoplarReport& report, const Trace& trace, Flame flame, StringPool& labels,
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
        path.insert(path.begin(), labels_.intern(std::string(contexts_->layer_name_of(*at)) + ": " +
                                                 context_name(*contexts_, *at)));
      }
    } else {
      const std::string name = flame_path_of(trace_.strings[step.name]);
      for (std::size_t slash = name.find('/', 1);
           slash != std::string::npos && path.size() < deepest_flame;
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

/// A bar goes on across the syncs between its steps, and across steps that are in no scope. But it
/// ends at one of those that is longer than itself, such as a long wait for another IPU.
std::vector<Lane> flame_above(const Lane& steps, const Trace& trace, Paths& paths) {
  std::vector<Lane> levels;
  std::size_t open_levels = 0;
  for (const Lane::Bar& bar : steps.bars) {
    const Trace::Step& step = trace.steps[bar.step.value];
    if (step.kind == StepKind::InternalSync) continue;
    const std::vector<StringId>& path = paths.of(bar.step);
    if (path.empty() || step.kind == StepKind::ExternalSync) {
      while (open_levels > 0 &&
             levels[open_levels - 1].bars.back().time.length() < bar.time.length())
        --open_levels;
      continue;
    }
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

/// A lane for each level of nesting, and one for the times in which blocks were dropped.
void add_tile_lanes(const Trace& trace, std::span<const Trace::Block> blocks, Cycles origin,
                    Lanes& result) {
  std::vector<Lane> levels;
  Lane dropped{.kind = Lane::Kind::Dropped, .title = "dropped"};
  for (const Trace::Block& block : blocks) {
    if (block.depth >= deepest_flame) continue;
    const bool is_overflow = block.kind == Trace::Block::Kind::Overflow;
    if (!is_overflow && levels.size() <= block.depth)
      levels.resize(block.depth + 1, {.kind = Lane::Kind::Blocks});
    Lane& lane = is_overflow ? dropped : levels[block.depth];
    const Cycles from =
        std::max(block.from - origin, lane.bars.empty() ? 0 : lane.bars.back().time.to);
    if (from > block.to - origin) continue;
    lane.bars.push_back(
        {{from, block.to - origin}, {}, result.labels.intern(trace.strings[block.name])});
    lane.blocks.push_back({static_cast<std::uint32_t>(&block - trace.blocks.data())});
  }
  if (levels.empty()) levels.push_back({.kind = Lane::Kind::Blocks});
  levels.front().title = Scope(blocks.front().tile).name();
  if (!dropped.bars.empty()) levels.push_back(std::move(dropped));
  std::ranges::move(levels, std::back_inserter(result.lanes));
}

}  // namespace

Lanes make_lanes(const PoplarReport& report, const Timeline& timeline, Flame flame,
                 std::optional<IpuId> only_ipu, const Progress& progress) {
  const Trace& trace = *timeline.trace;
  if (only_ipu) trace.require_profiled(*only_ipu);
  Lanes result;
  std::vector<Lane> steps(trace.ipus);
  std::vector<Lane> streams(trace.ipus, {.kind = Lane::Kind::Streams, .title = "streams"});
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
        if (from < to && !trace.steps[id.value].waits_for_host())
          bars.push_back({{from, to}, id, {}});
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
    if (only_ipu.value_or(ipu) != ipu || !trace.is_profiled(ipu)) continue;
    std::vector<Lane> group =
        flame == Flame::None ? std::vector<Lane>() : flame_above(steps[ipu.value], trace, paths);
    if (!group.empty()) steps[ipu.value].title = "steps";
    group.push_back(std::move(steps[ipu.value]));
    group.front().title = Scope(ipu).name();
    group.front().starts_group = true;
    if (!streams[ipu.value].bars.empty()) group.push_back(std::move(streams[ipu.value]));

    std::ranges::move(group, std::back_inserter(result.lanes));
  }
  return result;
}

Lanes make_block_lanes(const Trace& trace, std::optional<IpuId> only_ipu) {
  Lanes result;
  const Cycles origin = span_of_blocks(trace).from;
  for (auto first = trace.blocks.begin(); first != trace.blocks.end();) {
    const auto end =
        std::ranges::upper_bound(first, trace.blocks.end(), first->tile, {}, &Trace::Block::tile);
    const IpuId ipu{first->tile.value / trace.tiles_per_ipu};
    if (only_ipu.value_or(ipu) == ipu) add_tile_lanes(trace, {first, end}, origin, result);
    first = end;
  }
  return result;
}

}  // namespace tilescope
