#pragma once

#include "analysis/what_if/replay.hpp"
#include "tilescope/analysis/attribution/attribution.hpp"
#include "tilescope/analysis/attribution/model_operations.hpp"
#include "tilescope/analysis/attribution/roles.hpp"
#include "tilescope/analysis/trace/ledger.hpp"
#include "tilescope/report/report.hpp"

// The long loads that do not depend on each other, for Report::load_together.
namespace tilescope::loads {

inline void contexts(const Report& report, const Progress& progress) {
  report.debug_contexts(progress).require();
}

inline void variables(const Report& report, const Progress& progress) {
  report.variable_totals(progress).require();
}

inline void trace(const Report& report, const Progress& progress) {
  report.trace(progress).require();
}

inline void program_costs(const Report& report, const Progress& progress) {
  report.program_costs(progress).require();
}

/// The smaller tables that tell a variable's lifetime and role.
inline void lifetimes(const Report& report, const Progress& progress) {
  report.liveness(progress).require();
  report.variable_contexts(progress).require();
  report.steps(progress).require();
}

inline void purposes(const Report& report, const Progress& progress) {
  entry_purposes(report, progress);
}

inline void charges(const Report& report, const Progress& progress) {
  charges_of(report, progress);
}

inline void attribution(const Report& report, const Progress& progress) {
  attribute_costs(report, progress);
}

inline void operations(const Report& report, const Progress& progress) {
  model_operations(report, progress);
}

inline void live_peaks(const Report& report, const Progress& progress) {
  live_peaks_of(report, progress);
}

}  // namespace tilescope::loads
