#include "analysis/attribution/operation_calls.hpp"

#include <algorithm>

#include "analysis/attribution/sources.hpp"

namespace tilescope {
namespace {

/// The nearest context of `layer`, from `id` up.
const DebugContext* context_of_layer(const DebugContexts& contexts, std::optional<ContextId> id,
                                     StringId layer) {
  const DebugContext* at = id ? contexts.find(*id) : nullptr;
  while (at != nullptr && contexts.layer_of(*at) != layer) at = contexts.parent_of(*at);
  return at;
}

std::optional<ContextId> compute_set_context(const ProgramCosts& costs, const Program& program) {
  const ProgramCosts::OfComputeSet* set = costs.find(program.compute_set);
  return set != nullptr ? set->context : std::nullopt;
}

/// `calls` enclose it, innermost first.
OperationCall describe_call(const DebugContexts& contexts, const Programs& programs,
                            const DebugContext& context, const std::vector<ProgramId>& calls) {
  OperationCall call{.context = context.id};
  const ContextId original = caller_contexts(contexts, programs, calls, context.id).front();
  if (original.value != 0) call.replaced = original;
  if (context.role != DebugContext::Role::Operation) return call;
  const std::optional<Origin> origin = origin_of(contexts, call.replaced.value_or(context.id));
  if (origin && origin->layer == contexts.strings[contexts.layers.front()])
    call.users_name = origin->operation_name;
  return call;
}

}  // namespace

std::vector<OperationCall> operation_calls(const PoplarReport& report,
                                           std::string_view software_layer,
                                           const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  const auto layer = std::ranges::find(contexts.layers, software_layer,
                                       [&](StringId id) { return contexts.strings[id]; });
  if (layer == contexts.layers.end())
    throw_not_captured(report.files().find(FileKind::DebugInfo)->location.display_path(),
                       "has no contexts of the software layer " + std::string(software_layer));
  const Programs& programs = *report.programs(progress);
  const ProgramCosts& costs = *report.program_costs(progress);
  const Steps& steps = *report.steps(progress);

  std::vector<OperationCall> found;
  std::map<std::pair<ContextId, std::optional<StepId>>, std::size_t> positions;
  std::vector<std::optional<StepId>> enclosing_call(steps.size());
  for (StepId step; step.value < steps.size(); ++step.value) {
    progress.throw_if_cancelled();
    const auto& [id, parent] = steps[step.value];
    if (parent) {
      const bool in_call = programs[steps[parent->value].program].kind == ProgramKind::Call;
      enclosing_call[step.value] = in_call ? parent : enclosing_call[parent->value];
    }
    const DebugContext* context =
        context_of_layer(contexts, compute_set_context(costs, programs[id]), *layer);
    if (context == nullptr) context = context_of_layer(contexts, programs[id].context, *layer);
    if (context == nullptr) continue;

    const auto [position, added] =
        positions.try_emplace({context->id, enclosing_call[step.value]}, found.size());
    if (added) {
      std::vector<ProgramId> calls;
      for (auto at = enclosing_call[step.value]; at; at = enclosing_call[at->value])
        calls.push_back(steps[at->value].program);
      found.push_back(describe_call(contexts, programs, *context, calls));
      found.back().first_step = step;
    }
    OperationCall& call = found[position->second];
    call.programs.push_back(id);
    call.last_step = step;
    if (programs[id].kind == ProgramKind::Call && contexts.outlined.contains(context->id))
      call.is_call = true;
  }
  return found;
}

}  // namespace tilescope
