#include "analysis/pipeline/operation_cycles.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include "analysis/attribution/tensor_finder.hpp"
#include "analysis/trace/busy_cycles.hpp"
#include "analysis/trace/run_groups.hpp"
#include "analysis/trace/throughput.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

bool is_product(const ModelOperation& operation) {
  constexpr std::array words{"matmul", "conv", "gemm", "linear", "addmm", "dense"};
  return std::ranges::any_of(
      words, [&](const char* word) { return contains_ignoring_case(operation.type, word); });
}

/// The share of an operation's cycles that does not follow the micro batch.
double fixed_share_of(const DebugContexts& contexts, const ModelOperation& operation) {
  // A tile takes as long to receive one weight as to do 32 multiplications with it, and a product
  // is taken to send each weight to four tiles.
  constexpr double uses_worth_a_weight = 4 * 32;
  constexpr double share_of_unknown_product = 0.15;
  double sample_elements = 0;
  const TensorShape* weight = nullptr;
  for (const std::vector<ContextId>* tensors : {&operation.inputs, &operation.outputs}) {
    for (const ContextId id : *tensors) {
      const TensorShape* shape = contexts.shape_of(id);
      if (contexts.tensors.at(id).per_sample != false) {
        sample_elements += elements_of(shape);
      } else if (elements_of(shape) > elements_of(weight)) {
        weight = shape;
      }
    }
  }
  if (weight != nullptr && sample_elements == 0) return 1;
  if (!is_product(operation)) return 0;
  if (weight == nullptr) return sample_elements == 0 ? share_of_unknown_product : 0;
  // Each use of the weight reads a vector as long as one side, and writes one as long as the other.
  const double uses = sample_elements / std::accumulate(weight->begin(), weight->end(), 0.0,
                                                        [](double sum, std::int64_t side) {
                                                          return sum + static_cast<double>(side);
                                                        });
  return uses_worth_a_weight / (uses_worth_a_weight + uses);
}

/// Sums what programs take, and counts how often they run.
class CycleTally {
 public:
  CycleTally(const PoplarReport& report, const Progress& progress) {
    const DebugContexts& contexts = *report.debug_contexts(progress);
    fixed_shares_ = each_of(
        model_operations(report, progress)->list,
        [&](const ModelOperation& operation) { return fixed_share_of(contexts, operation); });
    work_.resize(fixed_shares_.size());
  }

  void add(std::optional<OperationId> operation, ProgramId program, bool is_stream_copy,
           double cycles, double executions) {
    // A step takes about this long to start and to end, however little it has to do.
    constexpr double overhead_cycles = 100;
    if (!operation) return;
    const double overhead = std::min(cycles, overhead_cycles * executions);
    OperationCycles::Work& work = work_[operation->value];
    work.cycles += cycles;
    work.fixed_cycles += overhead + (fixed_shares_[operation->value] * (cycles - overhead));
    if (is_stream_copy) work.stream_cycles += cycles;
    executions_[(std::uint64_t{operation->value} << 32U) | program.value] += executions;
  }

  [[nodiscard]] bool is_empty() const { return executions_.empty(); }

  std::vector<OperationCycles::Work> in_one_of(std::int64_t runs) {
    const auto count = static_cast<double>(runs);
    for (OperationCycles::Work& work : work_) {
      work.cycles /= count;
      work.fixed_cycles /= count;
      work.stream_cycles /= count;
    }
    for (const auto& [key, executions] : executions_)
      work_[key >> 32U].executions.push_back(executions / count);
    return std::move(work_);
  }

 private:
  /// Each indexed by OperationId.
  std::vector<double> fixed_shares_;
  std::vector<OperationCycles::Work> work_;
  /// By the operation, in the high half of the key, and the program.
  std::unordered_map<std::uint64_t, double> executions_;
};

/// Indexed by StepId. A loop whose count is decided at run time counts once.
std::vector<double> executions_by_step(const Programs& programs, const Steps& steps) {
  constexpr double most_executions = 1e9;
  std::vector<double> counts(steps.size(), 1);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const std::optional<StepId> parent = steps[step].parent;
    if (!parent) continue;
    counts[step] = counts[parent->value];
    const Program& above = programs[steps[parent->value].program];
    if (above.kind != ProgramKind::Repeat || !above.kind_index) continue;
    if (const auto found = programs.repeat_counts.find(*above.kind_index);
        found != programs.repeat_counts.end())
      counts[step] = std::min(counts[step] * static_cast<double>(found->second), most_executions);
  }
  return counts;
}

OperationCycles cycles_in_run(const PoplarReport& report, const Progress& progress) {
  const Trace& trace = *report.trace(progress);
  const auto runs = grouped_runs_of(report, progress);
  const auto busy = busy_cycles_of(report, progress);
  const std::vector<std::optional<OperationId>> owners = executed_operations(report, progress);
  CycleTally tally(report, progress);
  std::optional<ExecutedId> counted;
  for_each_main_slice(report, progress, [&](ExecutedId id, std::size_t slice) {
    const Trace::Step& step = trace.steps[id.value];
    if (!step.program || is_sync(step.kind)) return;
    tally.add(owners[id.value], *step.program, step.kind == StepKind::StreamCopy,
              static_cast<double>((*busy)[slice]), counted == id ? 0 : 1);
    counted = id;
  });
  if (tally.is_empty()) throw_not_captured({}, "The run has no steps of the model's layers");
  const RunGroup& main = runs->groups.front();
  return {LayerCosts::Basis::Run, tally.in_one_of(main.runs), trace.timing(),
          per_run(main.device_cycles, main.runs)};
}

/// Throws Unavailable unless there are estimates.
const ProgramCosts& cycle_estimates(const PoplarReport& report, const Progress& progress) {
  const ProgramCosts& estimates = *report.program_costs(progress);
  if (std::ranges::none_of(estimates.compute_sets,
                           [](const auto& set) { return set.cycles.has_value(); })) {
    throw_not_captured(
        {}, "The profile has no cycle estimates",
        "Capture it with the engine option profiler.includeCycleEstimates set to true.");
  }
  return estimates;
}

std::optional<Cycles> estimate_for(const ProgramCosts& estimates, const Programs& programs,
                                   ProgramId program) {
  if (const ProgramCosts::OfComputeSet* set = estimates.find(programs[program].compute_set))
    return set->cycles;
  return estimates.programs[program.value].transfer_cycles;
}

OperationCycles cycles_in_tree(const PoplarReport& report, const Progress& progress) {
  const Programs& programs = *report.programs(progress);
  const Steps& steps = *report.steps(progress);
  const auto operations = model_operations(report, progress);
  const auto estimates =
      Part<const ProgramCosts*>::from([&] { return &cycle_estimates(report, progress); });
  const std::vector<double> executions = executions_by_step(programs, steps);
  CycleTally tally(report, progress);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const ProgramId program = steps[step].program;
    std::optional<Cycles> cycles;
    if (estimates) {
      cycles = estimate_for(**estimates, programs, program);
    } else if (programs[program].compute_set) {
      cycles = 0;
    }
    if (!cycles) continue;
    tally.add(operations->by_step[step], program, programs[program].kind == ProgramKind::StreamCopy,
              static_cast<double>(*cycles) * executions[step], executions[step]);
  }
  if (!estimates) return {.by_operation = tally.in_one_of(1), .lack = estimates.absence()};
  return {LayerCosts::Basis::Estimated, tally.in_one_of(1)};
}

}  // namespace

ReplicaIpus slowest_replica(const PoplarReport& report, const Progress& progress) {
  const Trace& trace = *report.trace(progress);
  const auto busy = busy_cycles_of(report, progress);
  const std::uint32_t count = ipus_per_replica(report, trace);
  std::vector<Cycles> by_replica(trace.ipus / count);
  for (std::size_t slice = 0; slice < trace.slices.size(); ++slice)
    by_replica[trace.slices[slice].ipu.value / count] += (*busy)[slice];
  return {
      static_cast<std::uint32_t>(std::ranges::max_element(by_replica) - by_replica.begin()) * count,
      count};
}

void for_each_main_slice(const PoplarReport& report, const Progress& progress,
                         const std::function<void(ExecutedId, std::size_t)>& visit) {
  const Trace& trace = *report.trace(progress);
  const auto runs = grouped_runs_of(report, progress);
  const ReplicaIpus replica = slowest_replica(report, progress);
  for (const std::size_t run : runs->main_runs) {
    progress.throw_if_cancelled();
    for (ExecutedId id = trace.runs[run].first; id < trace.runs[run].end; ++id.value) {
      const Trace::Step& step = trace.steps[id.value];
      for (std::size_t slice = step.first_slice; slice < step.first_slice + step.slice_count;
           ++slice) {
        if (replica.has(trace.slices[slice].ipu)) visit(id, slice);
      }
    }
  }
}

std::shared_ptr<const OperationCycles> operation_cycles(const PoplarReport& report,
                                                        const Progress& progress) {
  return derived(
      report, "operation cycles", progress, [](const PoplarReport& own, const Progress& shared) {
        const auto in_run = Part<OperationCycles>::from([&] { return cycles_in_run(own, shared); });
        return in_run ? *in_run : cycles_in_tree(own, shared);
      });
}

}  // namespace tilescope
