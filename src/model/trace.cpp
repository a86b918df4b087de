#include "tilescope/model/trace.hpp"

#include <algorithm>

namespace tilescope {

Absence missing_tile_cycles() {
  return {Absence::Kind::NotCaptured,
          {},
          "The run has no cycles by tile",
          "Capture the report with the engine option debug.computeInstrumentationLevel set to "
          "tile."};
}

bool Trace::is_measured(IpuId ipu) const {
  return ipu.value < ipus && !std::ranges::binary_search(absent_ipus, ipu);
}

void Trace::require_steps() const {
  if (!steps.empty()) return;
  throw_not_captured({}, "The run has blocks from lightweight profiling, and no steps",
                     "Capture the report with the engine option debug.instrument set to true.");
}

void Trace::require_tile_cycles() const {
  require_steps();
  if (!has_tile_cycles()) throw Unavailable(missing_tile_cycles());
}

void Trace::require_measured(IpuId ipu) const {
  if (is_measured(ipu)) return;
  throw_not_captured({}, "IPU " + std::to_string(ipu.value) + " was not measured",
                     "To measure every replica, capture the report without the engine option "
                     "profiler.replicaToProfile.");
}

std::string Trace::label(ExecutedId id) const {
  const Step& step = steps[id.value];
  if (step.name.value != 0) return std::string(strings[step.name]);
  if (strings[step.type] != "Sync") return std::string(strings[step.type]);
  return step.kind == StepKind::ExternalSync ? "External Sync" : "Internal Sync";
}

}  // namespace tilescope
