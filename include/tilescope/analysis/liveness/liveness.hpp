#pragma once

#include "tilescope/analysis/attribution/sources.hpp"
#include "tilescope/analysis/liveness/live_items.hpp"

namespace tilescope {

/// Live memory over the program's steps, computed from the variables' equivalence classes.
struct LivenessCurve {
  Scope scope;
  Bytes always_live = 0;
  /// Indexed by StepId. Never empty.
  std::vector<Bytes> not_always_live;
  /// The first step with the most.
  StepId peak;
  Bytes limit = 0;
  /// What the scope's tiles have at their own peaks, not counting always-live memory.
  std::optional<Bytes> sum_of_tile_peaks;
  /// Where it disagrees with what the compiler stored.
  std::vector<std::string> warnings;

  [[nodiscard]] Bytes peak_bytes() const { return not_always_live[peak.value]; }
  /// Why this peak is not the sum of the tiles' peaks, or for a tile, its total.
  [[nodiscard]] std::string explanation() const;
};

LivenessCurve liveness_curve(const Report& report, Scope scope, const Progress& progress = {});

struct LiveVariable : LiveItem {
  bool always_live = false;
};

/// Largest first.
std::vector<LiveVariable> live_variables(const Report& report, Scope scope, StepId step,
                                         const Progress& progress = {});

std::optional<StepId> first_step_of(const Steps& steps, ProgramId program);

/// The step and those that enclose it, outermost first.
std::vector<StepId> step_stack(const Steps& steps, StepId step);

}  // namespace tilescope
