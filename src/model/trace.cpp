#include "tilescope/model/trace.hpp"

namespace tilescope {

std::string Trace::label(ExecutedId id) const {
  const Step& step = steps[id.value];
  if (step.name.value != 0) return std::string(strings[step.name]);
  if (strings[step.type] != "Sync") return std::string(strings[step.type]);
  return step.kind == StepKind::ExternalSync ? "External Sync" : "Internal Sync";
}

}  // namespace tilescope
