#include "analysis/pipeline/stages.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "analysis/attribution/sources.hpp"
#include "analysis/pipeline/layer_map.hpp"
#include "analysis/pipeline/operation_cycles.hpp"
#include "analysis/trace/busy_cycles.hpp"
#include "analysis/trace/run_groups.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

using StageActivity = Pipeline::Activity;

StageActivity activity_of(TrainingPass pass, Rerun rerun) {
  if (pass == TrainingPass::Update) return StageActivity::Update;
  return is_backward(pass) || rerun == Rerun::AsCopy ? StageActivity::Backward
                                                     : StageActivity::Forward;
}

class PipelineReader {
 public:
  PipelineReader(const PoplarReport& report, const Progress& progress)
      : report_(report), progress_(progress) {
    if (const Target* target = report.target().get()) {
      ipus_ = target->ipus_per_replica();
      pipeline_.replicas = target->ipus / ipus_;
    } else {
      const Trace& trace = *report.trace(progress);
      ipus_ = ipus_per_replica(report, trace);
      pipeline_.replicas = trace.ipus / ipus_;
    }
    if (report.debug_contexts(progress) && report.steps(progress))
      operations_ = model_operations(report, progress);
  }

  Pipeline read(const std::string& layer_pattern) {
    find_stages();
    add_memory();
    try {
      add_layers(layer_pattern);
    } catch (const Unavailable&) {
      // Stages need no layers. The plan says why there are none.
      for (Pipeline::Stage& stage : pipeline_.stages) stage.layers.clear();
    }
    try {
      add_run();
    } catch (const Unavailable& error) {
      pipeline_.no_run = error.absence();
    }
    return std::move(pipeline_);
  }

  std::vector<Cycles> read_busy_cycles() {
    find_stages();
    add_run();
    std::vector<Cycles> busy;
    busy.reserve(pipeline_.stages.size());
    for (const Pipeline::Stage& stage : pipeline_.stages)
      busy.push_back(stage.busy_cycles.value_or(0));
    return busy;
  }

 private:
  struct Tally {
    std::array<Cycles, Pipeline::activity_count> cycles{};

    [[nodiscard]] Cycles all() const { return std::reduce(cycles.begin(), cycles.end()); }
  };

  /// A backward pass has a stage number of its own, and is counted with its forward pass.
  void find_stages() {
    std::map<std::uint32_t, std::set<IpuId>> marked;
    const std::span<const ModelOperation> list =
        operations_ ? std::span(operations_->list) : std::span<const ModelOperation>();
    for (const ModelOperation& operation : list) {
      const auto [stage, ipu] = operation.placement;
      if (stage && ipu && *ipu < ipus_ && !operation.steps.empty() &&
          operation.is_of_forward_pass())
        marked[*stage].insert({*ipu});
    }
    pipeline_.from_marks = !marked.empty();
    std::map<std::uint32_t, std::uint32_t> positions;
    by_ipu_.resize(ipus_);
    for (const auto& [number, ipus] : marked) {
      positions[number] = static_cast<std::uint32_t>(pipeline_.stages.size());
      pipeline_.stages.push_back({{ipus.begin(), ipus.end()}});
    }
    for (IpuId ipu; ipu.value < ipus_; ++ipu.value) {
      const auto first =
          std::ranges::find_if(pipeline_.stages, [ipu](const Pipeline::Stage& stage) {
            return std::ranges::binary_search(stage.ipus, ipu);
          });
      by_ipu_[ipu.value] = static_cast<std::uint32_t>(first - pipeline_.stages.begin());
      if (first == pipeline_.stages.end()) pipeline_.stages.push_back({{ipu}});
    }
    by_operation_.reserve(list.size());
    for (const ModelOperation& operation : list) {
      const DebugContexts& contexts = *report_.debug_contexts(progress_);
      const std::optional<Origin> origin = origin_of(contexts, operation.context);
      const std::optional<std::uint32_t> number =
          origin ? placement_of(contexts, origin->operation).pipeline_stage : std::nullopt;
      const auto found = number ? positions.find(*number) : positions.end();
      by_operation_.push_back(found == positions.end() ? std::nullopt
                                                       : std::optional(found->second));
    }
  }

  /// The operation's own stage, if that has this IPU.
  [[nodiscard]] std::uint32_t stage_of(std::optional<OperationId> operation, IpuId ipu) const {
    const std::optional<std::uint32_t> stage =
        operation ? by_operation_[operation->value] : std::nullopt;
    if (stage && std::ranges::binary_search(pipeline_.stages[*stage].ipus, ipu)) return *stage;
    return by_ipu_[ipu.value];
  }

  void add_memory() {
    const TileMemory* memory = report_.tile_memory(progress_).get();
    if (memory == nullptr) return;
    const Target& target = *report_.target();
    for (Pipeline::Stage& stage : pipeline_.stages) {
      for (const IpuId ipu : stage.ipus) {
        const TileRange tiles = target.tiles_of(Scope(ipu));
        for (TileId tile = tiles.first; tile < tiles.end; ++tile.value) {
          const Bytes bytes = memory->total_including_gaps[tile.value];
          if (stage.fullest_tile_bytes >= bytes) continue;
          stage.fullest_tile = tile;
          stage.fullest_tile_bytes = bytes;
          stage.headroom_bytes = target.bytes_per_tile - bytes;
        }
      }
    }
  }

  void add_layers(const std::string& pattern) {
    const auto map = layer_map(report_, pattern, progress_);
    const auto costs = layer_costs(PoplarReport(report_), pattern, progress_);
    std::vector<std::optional<OperationId>> first_operations(map->names.size());
    for (OperationId id; id.value < map->by_operation.size(); ++id.value) {
      const std::optional<ChainPosition> layer = map->of(id);
      if (layer && !first_operations[*layer] && by_operation_[id.value])
        first_operations[*layer] = id;
    }
    for (std::size_t layer = 0; layer < map->names.size(); ++layer) {
      Pipeline::Stage& stage =
          pipeline_.stages[stage_of(first_operations[layer], map->ipus[layer])];
      stage.layers.push_back(map->names[layer]);
      const BytesByTile& passed = costs->layers[layer].passed;
      stage.passed_bytes.reset();
      if (!passed.empty() && layer + 1 < map->names.size())
        stage.passed_bytes = std::reduce(passed.begin(), passed.end());
    }
  }

  void add_run() {
    const auto timeline = timeline_of(report_, progress_);
    const Trace& trace = *timeline->trace;
    const auto runs = grouped_runs_of(report_, progress_);
    const auto busy = busy_cycles_of(report_, progress_);
    if (ipus_per_replica(report_, trace) != ipus_)
      throw_unreadable({}, "The trace and the profile have different numbers of IPUs");
    std::vector<std::optional<OperationId>> owners(trace.steps.size());
    if (operations_) owners = executed_operations(report_, progress_);
    const auto flops = Part<std::shared_ptr<const std::vector<double>>>::from(
        [&] { return program_flops(report_, progress_); });
    if (!flops) pipeline_.no_throughput = flops.absence();

    const std::size_t first_run = runs->main_runs.front();
    const Cycles start = timeline->waits.device_time(timeline->run_times()[first_run].from);
    std::vector<std::map<IpuId, Tally>> tallies(pipeline_.stages.size());
    std::vector<double> stage_flops(tallies.size());
    const bool has_passes = operations_ && !report_.debug_contexts(progress_)->passes.empty();
    std::vector<StageActivity> passes(ipus_,
                                      has_passes ? StageActivity::Forward : StageActivity::Work);
    std::optional<ExecutedId> counted;
    last_stretches_.resize(tallies.size());
    for_each_main_slice(report_, progress_, [&](ExecutedId id, std::size_t slice) {
      const Trace::Step& step = trace.steps[id.value];
      if (is_sync(step.kind)) return;
      const IpuId ipu{trace.slices[slice].ipu.value % ipus_};
      const std::optional<OperationId> owner = owners[id.value];
      const std::uint32_t stage = stage_of(owner, ipu);
      const bool copies = step.kind == StepKind::GlobalExchange;
      // A step of no known pass continues the one before it.
      if (const auto pass = owner && !copies ? (*operations_)[*owner].pass : std::nullopt)
        passes[ipu.value] = activity_of(*pass, (*operations_)[*owner].rerun);
      const StageActivity activity = copies ? StageActivity::Copy : passes[ipu.value];
      tallies[stage][ipu].cycles.at(static_cast<std::size_t>(activity)) += (*busy)[slice];
      if (flops && step.program && std::exchange(counted, id) != id)
        stage_flops[stage] += (**flops)[step.program->value];
      if (id >= trace.runs[first_run].end || (*busy)[slice] == 0) return;
      const Cycles end = timeline->waits.device_time(timeline->slice_times[slice].to) - start;
      add_stretch({stage, activity, {std::max<Cycles>(0, end - (*busy)[slice]), end}, id});
    });
    summarise(tallies, stage_flops, runs->groups.front());
    find_steady_state();
  }

  void add_stretch(const Pipeline::Stretch& stretch) {
    std::optional<std::size_t>& last = last_stretches_[stretch.stage];
    if (last) {
      Pipeline::Stretch& before = pipeline_.stretches[*last];
      // A pause of a hundredth of its length would not show.
      const Cycles pause = stretch.time.from - before.time.to;
      if (before.activity == stretch.activity && pause * 100 <= before.time.to - before.time.from) {
        before.time.to = std::max(before.time.to, stretch.time.to);
        return;
      }
    }
    last = pipeline_.stretches.size();
    pipeline_.stretches.push_back(stretch);
  }

  void summarise(const std::vector<std::map<IpuId, Tally>>& tallies,
                 const std::vector<double>& flops, const RunGroup& main) {
    const Cycles device = per_run(main.device_cycles, main.runs);
    const PeakRate peak = peak_rate_of(report_, progress_);
    const bool has_passes = std::ranges::any_of(
        pipeline_.stretches,
        [](const Pipeline::Stretch& stretch) { return stretch.activity < StageActivity::Copy; });
    pipeline_.device_cycles = device;
    pipeline_.timing = report_.trace(progress_)->timing();
    pipeline_.clock_hz = report_.trace(progress_)->clock_hz;
    for (std::size_t index = 0; index < tallies.size(); ++index) {
      Pipeline::Stage& stage = pipeline_.stages[index];
      Tally busiest;
      for (const auto& [ipu, tally] : tallies[index]) {
        if (tally.all() > busiest.all()) busiest = tally;
      }
      stage.busy_cycles = per_run(busiest.all(), main.runs);
      stage.idle_cycles = std::max<Cycles>(0, device - *stage.busy_cycles);
      if (has_passes) {
        stage.forward_cycles =
            per_run(busiest.cycles[static_cast<std::size_t>(StageActivity::Forward)], main.runs);
        stage.backward_cycles =
            per_run(busiest.cycles[static_cast<std::size_t>(StageActivity::Backward)], main.runs);
      }
      if (pipeline_.no_throughput) continue;
      const double own = flops[index] / static_cast<double>(main.runs);
      stage.throughput = {own, peak.flops_per_second(own, device),
                          peak.share(own, device, stage.ipus.size())};
    }
    const auto slowest =
        std::ranges::max_element(pipeline_.stages, {}, &Pipeline::Stage::busy_cycles);
    pipeline_.slowest = static_cast<std::uint32_t>(slowest - pipeline_.stages.begin());
    for (Pipeline::Stage& stage : pipeline_.stages)
      stage.lost_cycles = slowest->busy_cycles.value_or(0) - stage.busy_cycles.value_or(0);
  }

  /// It is full from when every stage has begun its last pass, until the first stage has no new
  /// micro batch.
  void find_steady_state() {
    std::vector<Pipeline::Stretch>& stretches = pipeline_.stretches;
    std::ranges::stable_sort(stretches, {}, [](const Pipeline::Stretch& stretch) {
      return std::pair(stretch.stage, stretch.time.from);
    });
    if (pipeline_.stages.size() < 2) return;
    const auto has = [&](StageActivity activity) {
      return std::ranges::count(stretches, activity, &Pipeline::Stretch::activity) > 0;
    };
    const StageActivity first_pass =
        has(StageActivity::Forward) ? StageActivity::Forward : StageActivity::Work;
    const StageActivity last_pass =
        has(StageActivity::Backward) ? StageActivity::Backward : first_pass;
    CycleRange steady;
    std::optional<std::uint32_t> begun;
    for (const Pipeline::Stretch& stretch : stretches) {
      if (stretch.activity == last_pass && std::exchange(begun, stretch.stage) != stretch.stage)
        steady.from = std::max(steady.from, stretch.time.from);
      if (stretch.stage == 0 && stretch.activity == first_pass) steady.to = stretch.time.to;
    }
    if (steady.from < steady.to) pipeline_.steady_state = steady;
  }

  const PoplarReport& report_;
  const Progress& progress_;
  std::shared_ptr<const ModelOperations> operations_;
  /// Of a replica.
  std::uint32_t ipus_ = 1;
  Pipeline pipeline_;
  /// Positions in Pipeline::stages.
  std::vector<std::uint32_t> by_ipu_;
  std::vector<std::optional<std::uint32_t>> by_operation_;
  /// By stage.
  std::vector<std::optional<std::size_t>> last_stretches_;
};

}  // namespace

Pipeline describe_pipeline(const PoplarReport& report, const std::string& layer_pattern,
                           const Progress& progress) {
  return *indexed(report, "pipeline " + layer_pattern, progress,
                  [&](const PoplarReport& own, const Progress& shared) {
                    return PipelineReader(own, shared).read(layer_pattern);
                  });
}

std::vector<Cycles> busy_cycles_by_stage(const PoplarReport& report, const Progress& progress) {
  return PipelineReader(report, progress).read_busy_cycles();
}

}  // namespace tilescope
