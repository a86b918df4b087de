#pragma once

#include "tilescope/analysis/comparison/comparison.hpp"

namespace tilescope {

struct Check {
  struct Regression {
    /// "fit", "worst_tile" or "device_cycles".
    std::string what;
    std::string message;
    std::int64_t before = 0;
    std::int64_t after = 0;
    /// The items that grew most.
    std::vector<Difference::Row> causes;
  };

  std::vector<Regression> regressions;
  /// A sentence for each figure that is within the tolerance.
  std::vector<std::string> passed;
  std::vector<std::string> warnings;
  bool checked_memory = false;
  bool checked_time = false;
  /// What changed, with the baseline as A and the report as B.
  std::string verdict;
};

struct CheckOptions {
  /// The growth that is allowed, as a fraction.
  double tolerance = 0.01;
  bool require_memory = false;
  bool require_time = false;
};

/// Throws std::runtime_error when the two have no figure in common, when a required figure cannot
/// be checked, and when one side has a figure whose data on the other is damaged.
Check check_with(const CheckOptions& options, const Subject& report, const Subject& baseline,
                 const Progress& progress = {});
/// The same, with nothing required.
Check check_against(const Subject& report, const Subject& baseline, double tolerance,
                    const Progress& progress = {});

}  // namespace tilescope
