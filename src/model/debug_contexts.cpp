#include "tilescope/model/debug_contexts.hpp"

#include <algorithm>

namespace tilescope {

const DebugContext* DebugContexts::find(ContextId id) const {
  if (id.value == 0) return nullptr;
  // Ids usually count from 1 without holes.
  if (id.value <= contexts.size() && contexts[id.value - 1].id == id)
    return &contexts[id.value - 1];
  const auto found = std::ranges::lower_bound(contexts, id, {}, &DebugContext::id);
  return found != contexts.end() && found->id == id ? &*found : nullptr;
}

}  // namespace tilescope
