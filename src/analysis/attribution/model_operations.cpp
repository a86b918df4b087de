#include "analysis/attribution/model_operations.hpp"

#include <algorithm>
#include <set>

#include "analysis/attribution/sources.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

/// The context that stands for the operation that `id` is under. 0 for none.
ContextId operation_context(const DebugContexts& contexts, ContextId id) {
  if (const ContextId with_pass = contexts.operation_with_pass(id); with_pass.value != 0)
    return with_pass;
  const std::optional<Origin> origin = origin_of(contexts, id);
  return origin ? origin->operation : ContextId();
}

/// Of the contexts that answer for a step in a function, the nearest to the user's operation.
ContextId answering(const std::array<ContextId, 2>& callers, ContextId own) {
  for (const ContextId caller : callers) {
    if (caller.value != 0) return caller;
  }
  return own;
}

class OperationFinder {
 public:
  OperationFinder(const PoplarReport& report, const Progress& progress)
      : report_(report), progress_(progress), contexts_(*report.debug_contexts(progress)) {}

  ModelOperations find() {
    add_steps();
    add_variables();
    for (const DebugContexts::TensorUse& use : contexts_.tensor_uses) {
      const auto found = result_.by_context.find(use.operation);
      if (found == result_.by_context.end()) continue;
      ModelOperation& operation = result_.list[found->second.value];
      (use.writes ? operation.outputs : operation.inputs).push_back(use.tensor);
    }
    return std::move(result_);
  }

 private:
  /// Neighbours mostly have one parent. Unless they are operations themselves, the nearest
  /// operation with a pass is then the same for both.
  std::optional<OperationId> add(ContextId id) {
    const DebugContext* own = contexts_.find(id);
    if (own == nullptr || own->role == DebugContext::Role::Operation)
      return add_operation(operation_context(contexts_, id));
    if (own->parent != last_parent_) {
      last_parent_ = own->parent;
      under_last_parent_ = add_operation(contexts_.operation_with_pass(own->parent));
    }
    return under_last_parent_ ? under_last_parent_
                              : add_operation(operation_context(contexts_, id));
  }

  std::optional<OperationId> add_operation(ContextId context) {
    if (context.value == 0) return std::nullopt;
    const auto [entry, added] = result_.by_context.try_emplace(
        context, OperationId{static_cast<std::uint32_t>(result_.list.size())});
    if (!added) return entry->second;
    ModelOperation operation{.context = context, .placement = placement_of(contexts_, context)};
    if (const std::optional<Origin> origin = origin_of(contexts_, context)) {
      operation.name = origin->operation_name;
      operation.type = contexts_.operation_type_of(*contexts_.find(origin->operation));
    }
    if (const auto pass = contexts_.passes.find(context); pass != contexts_.passes.end())
      operation.pass = pass->second;
    if (const auto rerun = contexts_.reruns.find(context); rerun != contexts_.reruns.end())
      operation.rerun = rerun->second;
    result_.list.push_back(std::move(operation));
    return entry->second;
  }

  void add_steps() {
    const Programs& programs = *report_.programs(progress_);
    const Steps& steps = *report_.steps(progress_);
    // For each step, the nearest call that encloses it.
    std::vector<std::optional<StepId>> calls_above(steps.size());
    std::vector<ProgramId> calls;
    result_.by_step.resize(steps.size());
    for (StepId id; id.value < steps.size(); ++id.value) {
      if (id.value % 4096 == 0) progress_.report("Finding operations", id.value, steps.size());
      const Step& step = steps[id.value];
      if (step.parent) {
        const bool in_call = programs[steps[step.parent->value].program].kind == ProgramKind::Call;
        calls_above[id.value] = in_call ? step.parent : calls_above[step.parent->value];
      }
      calls.clear();
      for (std::optional<StepId> at = calls_above[id.value]; at; at = calls_above[at->value])
        calls.push_back(steps[at->value].program);
      const ContextId own = programs[step.program].context.value_or(ContextId());
      std::optional<OperationId> operation =
          add(answering(caller_contexts(contexts_, programs, calls, own), own));
      if (!operation && step.parent) operation = result_.by_step[step.parent->value];
      result_.by_step[id.value] = operation;
      if (operation) result_.list[operation->value].steps.push_back(id);
    }
  }

  void add_variables() {
    const VariableTotals* totals = report_.variable_totals(progress_).get();
    if (totals == nullptr) return;
    const VariableRoles roles(report_, progress_);
    result_.by_entry.reserve(totals->entries.size());
    for (const VariableTotals::Entry& entry : totals->entries)
      result_.by_entry.push_back(add(roles.context(entry.unlowered).value_or(ContextId())));
  }

  const PoplarReport& report_;
  const Progress& progress_;
  const DebugContexts& contexts_;
  ModelOperations result_;
  ContextId last_parent_;
  std::optional<OperationId> under_last_parent_;
};

}  // namespace

std::optional<OperationId> ModelOperations::find(const DebugContexts& contexts,
                                                 ContextId id) const {
  const auto found = by_context.find(operation_context(contexts, id));
  return found == by_context.end() ? std::nullopt : std::optional(found->second);
}

std::vector<OperationId> ModelOperations::users_of(const DebugContexts& contexts,
                                                   ContextId tensor) const {
  std::vector<OperationId> users;
  for (const DebugContexts::TensorUse& use : std::ranges::equal_range(
           contexts.tensor_uses, tensor, {}, &DebugContexts::TensorUse::tensor)) {
    if (const auto found = by_context.find(use.operation); found != by_context.end())
      users.push_back(found->second);
  }
  return users;
}

std::shared_ptr<const ModelOperations> model_operations(const PoplarReport& report,
                                                        const Progress& progress) {
  return indexed(report, "model operations", progress,
                 [&](const PoplarReport& own, const Progress& shared) {
                   return OperationFinder(own, shared).find();
                 });
}

std::vector<std::int64_t> stages_after_each(const ModelOperations& operations,
                                            Framework framework) {
  const auto stage_of =
      [framework](const ModelOperation& operation) -> std::optional<std::uint32_t> {
    if (!operation.is_of_forward_pass() || !operation.pass || operation.steps.empty())
      return std::nullopt;
    return marks_stages_and_recomputation(framework) ? operation.placement.pipeline_stage
                                                     : operation.placement.ipu;
  };
  const std::vector<std::optional<std::uint32_t>> stages = each_of(operations.list, stage_of);
  const std::set<std::optional<std::uint32_t>> distinct(stages.begin(), stages.end());
  return each_of(stages, [&](std::optional<std::uint32_t> stage) -> std::int64_t {
    return stage ? std::distance(distinct.upper_bound(stage), distinct.end()) : 0;
  });
}

std::vector<std::optional<OperationId>> executed_operations(const PoplarReport& report,
                                                            const Progress& progress) {
  const Trace& trace = *report.trace(progress);
  const Programs& programs = *report.programs(progress);
  const DebugContexts& contexts = *report.debug_contexts(progress);
  const std::shared_ptr<const ModelOperations> operations = model_operations(report, progress);
  const Steps& steps = *report.steps(progress);
  std::vector<std::optional<OperationId>> by_program(programs.programs.size());
  for (std::size_t step = steps.size(); step-- > 0;)
    by_program[steps[step].program.value] = operations->by_step[step];

  std::vector<std::optional<OperationId>> owners(trace.steps.size());
  std::map<std::pair<CallId, ProgramId>, std::optional<OperationId>> by_call;
  for (ExecutedId id; id.value < owners.size(); ++id.value) {
    const std::optional<ProgramId> program = trace.steps[id.value].program;
    if (!program) continue;
    const CallId call = trace.call_of(id);
    if (call.value == 0) {
      owners[id.value] = by_program[program->value];
      continue;
    }
    const auto [known, added] = by_call.try_emplace({call, *program});
    if (added) {
      const ContextId own = programs[*program].context.value_or(ContextId());
      known->second = operations->find(
          contexts, answering(caller_contexts(contexts, programs, trace, call, own), own));
    }
    owners[id.value] = known->second;
  }
  return owners;
}

}  // namespace tilescope
