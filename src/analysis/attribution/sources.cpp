#include "analysis/attribution/sources.hpp"

#include <algorithm>

#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

/// The user's operation that a context in a function's body stands for in one call. 0 for none.
ContextId original_in(const DebugContexts& contexts, ContextId call, ContextId in_body) {
  for (const DebugContext* at = contexts.find(call); at != nullptr; at = contexts.parent_of(*at)) {
    const auto pairs = contexts.outlined.find(at->id);
    if (pairs == contexts.outlined.end()) continue;
    for (const DebugContext* body = contexts.find(in_body); body != nullptr;
         body = contexts.parent_of(*body)) {
      const auto pair =
          std::ranges::find(pairs->second, body->id, &DebugContexts::OutlinedOperation::in_body);
      if (pair != pairs->second.end()) return pair->original;
    }
  }
  return {};
}

const Part<DebugContexts>& contexts_with_lifetimes(const PoplarReport& report,
                                                   const Progress& progress) {
  // Sources are looked up often, and only the first time is there anything to load.
  derived(report, "sources loaded", progress,
          [&report](const PoplarReport&, const Progress& shared) {
            report.load_together({&PoplarReport::debug_contexts, load_lifetimes}, shared);
            return true;
          });
  return report.debug_contexts(progress);
}

}  // namespace

bool is_sdk_file(std::string_view path) {
  // Only the first has been seen in a real report. The others are where the SDK is installed,
  // and the folders of TensorFlow's and PopART's C++.
  constexpr auto marks = std::to_array<std::string_view>(
      {"/poplar_sdk", "-packages/torch/", "-packages/poptorch/", "-packages/popart/",
       "-packages/popxl/", "-packages/tensorflow/", "-packages/keras/", "tensorflow/compiler/",
       "willow/src/"});
  return path.starts_with("/opt/jenkins/") ||
         std::ranges::any_of(marks, [path](std::string_view mark) {
           return path.find(mark) != std::string_view::npos;
         });
}

bool is_user_line(const DebugContexts& contexts, const DebugContext& context) {
  const std::string_view file = contexts.file_of(context);
  return contexts.site_of(context).line > 0 && !file.empty() && !context.located_in_framework &&
         !is_sdk_file(file);
}

const DebugContext* user_context(const DebugContexts& contexts, ContextId id) {
  for (const DebugContext* context = contexts.find(id); context != nullptr;
       context = contexts.owner_of(*context)) {
    if (is_user_line(contexts, *context)) return context;
  }
  return nullptr;
}

std::optional<SourceLocation> user_line(const DebugContexts& contexts, ContextId id) {
  const DebugContext* context = user_context(contexts, id);
  if (context == nullptr) return std::nullopt;
  return SourceLocation{std::string(contexts.file_of(*context)), contexts.site_of(*context).line};
}

std::string context_name(const DebugContexts& contexts, const DebugContext& context) {
  std::string name(contexts.strings[context.name]);
  const std::string_view type = contexts.operation_type_of(context);
  if (name.empty() && context.role == DebugContext::Role::Operation) name = type;
  if (name.empty()) {
    name = std::string(context.role == DebugContext::Role::Program && !type.empty()
                           ? type
                           : to_string(context.role)) +
           " #" + std::to_string(context.id.value);
  }
  for (const DebugContext* above = contexts.parent_of(context);
       above != nullptr && name.find('/') == std::string::npos;
       above = contexts.parent_of(*above)) {
    const std::string_view scope = contexts.strings[above->name];
    if (!scope.empty() && !name.starts_with(scope)) name.insert(0, std::string(scope) + "/");
  }
  return name;
}

StagePlacement placement_of(const DebugContexts& contexts, ContextId id) {
  if (contexts.placements.empty()) return {};
  for (const DebugContext* at = contexts.find(id); at != nullptr; at = contexts.owner_of(*at)) {
    if (const auto found = contexts.placements.find(at->id); found != contexts.placements.end())
      return found->second;
  }
  return {};
}

std::optional<Origin> origin_of(const DebugContexts& contexts, ContextId id) {
  const DebugContext* operation = contexts.find(id);
  if (operation == nullptr) return std::nullopt;
  // PopART's user names are in its second layer, under the builder's calls.
  const auto has_users_name = [&](const DebugContext& context) {
    return context.role == DebugContext::Role::Operation && !contexts.layers.empty() &&
           contexts.layer_of(context) == contexts.layers.front();
  };
  for (const DebugContext* above = operation; above != nullptr; above = contexts.owner_of(*above)) {
    if (above->role != DebugContext::Role::Operation) continue;
    if (has_users_name(*above) || !has_users_name(*operation)) operation = above;
  }
  return Origin{operation->id, context_name(contexts, *operation),
                std::string(contexts.layer_name_of(*operation)), user_line(contexts, id),
                placement_of(contexts, id)};
}

std::vector<ContextId> program_contexts(const PoplarReport& report, ProgramId id,
                                        const Progress& progress) {
  const std::optional<ContextId> own = (*report.programs(progress))[id].context;
  std::vector<ContextId> contexts;
  if (const std::optional<ContextId> of_compute_set =
          report.program_details(id, progress)->compute_set_context)
    contexts.push_back(*of_compute_set);
  if (own) contexts.push_back(*own);
  return contexts;
}

namespace {

/// That of the first with a line of the user's, or else of the last.
std::optional<Origin> best_origin(const DebugContexts& contexts, std::span<const ContextId> ids) {
  std::optional<Origin> origin;
  for (const ContextId id : ids) {
    origin = origin_of(contexts, id);
    if (origin && origin->line) break;
  }
  return origin;
}

}  // namespace

std::optional<Origin> program_origin(const PoplarReport& report, ProgramId id,
                                     const Progress& progress) {
  const std::vector<ContextId> ids = program_contexts(report, id, progress);
  if (ids.empty() || !report.debug_contexts(progress)) return std::nullopt;
  return best_origin(*report.debug_contexts(progress), ids);
}

ProgramOrigins::ProgramOrigins(const PoplarReport& report, const Progress& progress)
    : contexts_(report.debug_contexts(progress)), programs_(report.programs(progress)) {
  if (contexts_) costs_ = report.program_costs(progress);
}

std::optional<Origin> ProgramOrigins::of(ProgramId id) const {
  if (!contexts_) return std::nullopt;
  const Program& program = (*programs_)[id];
  std::vector<ContextId> ids;
  const ProgramCosts::OfComputeSet* set = costs_ ? costs_->find(program.compute_set) : nullptr;
  if (set != nullptr && set->context) ids.push_back(*set->context);
  if (program.context) ids.push_back(*program.context);
  return best_origin(*contexts_, ids);
}

std::array<ContextId, 2> caller_contexts(const DebugContexts& contexts, const Programs& programs,
                                         const Trace& trace, CallId call, ContextId in_body) {
  std::vector<ProgramId> calls;
  for (; call.value != 0; call = trace.calls[call.value].caller)
    calls.push_back(trace.calls[call.value].program);
  return caller_contexts(contexts, programs, calls, in_body);
}

std::array<ContextId, 2> caller_contexts(const DebugContexts& contexts, const Programs& programs,
                                         std::span<const ProgramId> calls, ContextId in_body) {
  ContextId original;
  ContextId caller;
  for (const ProgramId call : calls) {
    const std::optional<ContextId> context = programs[call].context;
    if (!context) continue;
    original = original_in(contexts, *context, in_body);
    caller = *context;
    // This call may itself be in the body of a function that was outlined later.
    in_body = original.value != 0 ? original : caller;
  }
  return {original, caller};
}

std::optional<Origin> step_origin(const PoplarReport& report, ExecutedId id,
                                  const Progress& progress) {
  const Trace& trace = *report.trace(progress);
  const std::optional<ProgramId> program = trace.steps.at(id.value).program;
  const DebugContexts* contexts = program ? report.debug_contexts(progress).get() : nullptr;
  if (contexts == nullptr) return std::nullopt;
  const std::vector<ContextId> own = program_contexts(report, *program, progress);
  for (const ContextId caller :
       caller_contexts(*contexts, *report.programs(progress), trace, trace.call_of(id),
                       own.empty() ? ContextId() : own.front())) {
    if (std::optional<Origin> origin = origin_of(*contexts, caller); origin && origin->line)
      return origin;
  }
  return program_origin(report, *program, progress);
}

std::optional<Origin> block_origin(const PoplarReport& report, BlockId id,
                                   const Progress& progress) {
  const std::optional<ProgramId> program = report.trace(progress)->blocks.at(id.value).program;
  if (!program || !report.debug_contexts(progress) || !report.program_details(*program, progress))
    return std::nullopt;
  return program_origin(report, *program, progress);
}

ValueTree context_chain(const PoplarReport& report, ContextId id, const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  ValueTree chain{.kind = ValueTree::Kind::Map};
  for (const DebugContext* context = contexts.find(id); context != nullptr;
       context = contexts.parent_of(*context)) {
    ValueTree link = *report.context_details(*context);
    link.key = contexts.layer_name_of(*context);
    link.value = context_name(contexts, *context);
    const std::string_view file = contexts.file_of(*context);
    const std::string location = std::string(file.empty() ? "(file unknown)" : file) + ":" +
                                 std::to_string(contexts.site_of(*context).line);
    link.children.insert(
        link.children.begin(),
        {{.key = "location", .value = location},
         {.key = "function",
          .value = std::string(contexts.strings[contexts.site_of(*context).function])},
         {.key = "id", .value = std::to_string(context->id.value)}});
    chain.children.push_back(std::move(link));
  }
  if (chain.children.empty())
    throw_not_captured({}, "debug.cbor has no context " + std::to_string(id.value) +
                               (contexts.complete ? "" : ": it is cut short"));
  return chain;
}

VariableSources::VariableSources(const PoplarReport& report, const Progress& progress)
    : contexts_(contexts_with_lifetimes(report, progress)),
      by_variable_(report.variable_contexts(progress)),
      roles_(report, progress) {}

std::optional<ContextId> VariableSources::context(std::optional<UnloweredId> variable) const {
  return roles_.context(variable);
}

std::optional<SourceLocation> VariableSources::line(std::optional<UnloweredId> variable) const {
  const std::optional<ContextId> id = context(variable);
  return id ? user_line(*contexts_, *id) : std::nullopt;
}

std::optional<Origin> VariableSources::origin(std::optional<UnloweredId> variable) const {
  const std::optional<ContextId> id = context(variable);
  return id ? origin_of(*contexts_, *id) : std::nullopt;
}

const Absence* VariableSources::absence() const {
  if (!contexts_) return &contexts_.absence();
  return by_variable_ ? nullptr : &by_variable_.absence();
}

std::string short_text(const SourceLocation& location) {
  return location.file.substr(location.file.find_last_of("/\\") + 1) + ":" +
         std::to_string(location.line);
}

std::optional<std::string> short_text(const std::optional<SourceLocation>& location) {
  return location ? std::optional(short_text(*location)) : std::nullopt;
}

}  // namespace tilescope
