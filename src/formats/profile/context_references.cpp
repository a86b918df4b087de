#include "formats/profile/context_references.hpp"

namespace tilescope::formats::profile {

ContextAgreement compare_contexts(Reader& reader, const DebugContexts& contexts,
                                  const Part<VariableContexts>& of_variables) {
  ContextAgreement agreement;
  const auto look_up = [&](ContextId id) {
    const DebugContext* context = contexts.find(id);
    ++agreement.references;
    if (context == nullptr && contexts.complete) ++agreement.dangling;
    return context;
  };
  // A name in the profile is a path that includes the context's own name.
  const auto recognise = [&](ContextId id, DebugContext::Role role, std::string_view name) {
    const DebugContext* context = look_up(id);
    if (context == nullptr && !contexts.complete) return;
    ++agreement.recognisable;
    if (context == nullptr || context->role != role ||
        name.find(contexts.strings[context->name]) == std::string_view::npos) {
      ++agreement.different;
    }
  };

  if (reader.has("programs", "debug_id")) {
    for (Query row = reader.select("programs", {"debug_id"}, "WHERE debug_id > 0"); row.next();)
      look_up({row.index(0)});
  }
  if (reader.has("compute_sets", "debug_id")) {
    for (Query row = reader.select("compute_sets", {"debug_id", "name"}, "WHERE debug_id > 0");
         row.next();) {
      recognise({row.index(0)}, DebugContext::Role::ComputeSet, row.view(1));
    }
  }
  if (reader.has("debug_ids") && reader.has("unlowered_vars")) {
    const VariableContexts& by_variable = *of_variables;
    for (Query row = reader.select("unlowered_vars", {"id", "name"}); row.next();) {
      const auto found = by_variable.find({row.index(0)});
      if (found == by_variable.end()) continue;
      // A variable with several contexts was merged from several, and has lost their names.
      if (found->second.size() == 1) {
        recognise(found->second.front(), DebugContext::Role::Variable, row.view(1));
      } else {
        for (const ContextId id : found->second) look_up(id);
      }
    }
  }
  return agreement;
}

}  // namespace tilescope::formats::profile
