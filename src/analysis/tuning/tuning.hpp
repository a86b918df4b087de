#pragma once

#include "analysis/prediction_error.hpp"
#include "analysis/tuning/program.hpp"

namespace tilescope {

/// Some settings, and what is expected of them.
struct Candidate {
  TuningSettings settings;
  /// Of the fullest tile, including gaps.
  Ranged<Bytes> tile_bytes;
  double chance_to_fit = 0;
  /// These two are empty without cycles. The first also needs the size of the micro batch.
  std::optional<Ranged<double>> samples_per_second;
  /// Over today's speed.
  std::optional<Ranged<double>> speedup;
  /// It has been compiled, so its bytes are no prediction. If it has run too, nor is its speed.
  bool is_compiled = false;
  bool has_run = false;

  [[nodiscard]] bool may_fit() const { return chance_to_fit >= 0.1; }
  [[nodiscard]] bool is_likely_to_fit() const { return chance_to_fit >= 0.8; }
};

/// A compilation with some settings, and what came of it.
struct TuningTrial {
  TuningSettings settings;
  /// Its report, or without one its folder.
  std::string path;
  /// The output of its command, if `tune` ran it.
  std::string log_path;
  /// What its report shows. Empty without one that can be read.
  std::optional<TunableProgram> program;
  std::optional<Bytes> fullest_tile_bytes;
  std::optional<bool> fits;
  std::string error;
  bool synthetic = false;
  // The tuner fills in the rest.
  /// What was expected, by the trials before it.
  std::optional<Candidate> predicted;
  std::optional<double> samples_per_second;
  std::optional<double> speedup;
};

/// The most by which settings that are likely to fit can be expected to beat the first candidate.
inline constexpr double most_speed_forgone = 0.06;

struct Tuning {
  TunableProgram program;
  /// Those that are likely to fit, fastest first, and then those that may. If none may, a few that
  /// come nearest. Any that another beats in both speed and memory is left out, and so is a risky
  /// one that would only just lead.
  std::vector<Candidate> candidates;
  std::vector<TuningTrial> trials;
  /// The fastest that is known to fit, of the trials and the report itself, and its path.
  std::optional<Candidate> best;
  std::string best_path;
  /// The one to compile next. Empty when none is likely to beat the best.
  std::optional<Candidate> next;
  std::vector<std::string> warnings;

  /// The position among the candidates of the one with the trial's settings.
  [[nodiscard]] std::optional<std::size_t> candidate_of(const TuningTrial& trial) const {
    const auto same = std::ranges::find(candidates, trial.settings, &Candidate::settings);
    if (same == candidates.end()) return std::nullopt;
    return static_cast<std::size_t>(same - candidates.begin());
  }
};

}  // namespace tilescope
