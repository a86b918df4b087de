#pragma once

#include "analysis/insights/figures.hpp"
#include "analysis/insights/recipes.hpp"
#include "analysis/insights/remedy.hpp"
#include "tilescope/report/report.hpp"

namespace tilescope {

/// What a rule found, as numbers.
struct Observation {
  /// A Note explains something that costs too little to be a problem.
  enum class Severity : std::uint8_t { Critical, Warning, Note };
  /// A Poplar program's bytes are those on one tile, since it is each tile that must fit. The last
  /// two are a SigmaStar model's, in one inference.
  enum class Stake : std::uint8_t { TileBytes, RunCycles, ModelBytes, Macs };

  /// Where its evidence is to be seen.
  struct Place {
    enum class Kind : std::uint8_t { Memory, Liveness, Programs, Trace, Layers, Operations, Model };

    Kind kind = Kind::Memory;
    std::optional<VariableId> variable;
    std::optional<StepId> step;
    std::optional<ProgramId> program;
    std::optional<ExecutedId> executed;
    std::optional<LayerId> layer;
    std::optional<OperatorId> model_operator;
  };

  /// A variable, a program or a step that has a part of what is at stake.
  struct Citation {
    std::string name;
    /// In the stake's unit.
    std::int64_t amount = 0;
    std::optional<SourceLocation> source;
  };
  static constexpr std::size_t most_cited = 5;

  figures::Any figures;
  Stake stake = Stake::TileBytes;
  std::int64_t at_stake = 0;
  /// `at_stake` over the tile's memory, the run's cycles, or all that a model moves or multiplies.
  double share = 0;
  Severity severity = Severity::Note;
  std::optional<TileId> tile;
  /// Largest first.
  std::vector<Citation> cited;
  std::optional<SourceLocation> source;
  /// The variable that it is mainly about, by the name that a what-if takes, and by its full name.
  std::string variable;
  std::string lowered_variable;
  Place place;
  /// Best first.
  std::vector<Remedy> remedies;
  /// At most one of a report's observations has it.
  std::optional<Tradeoff> tradeoff;
};

/// Quick applies the rules that read only the fullest tile. The others need every variable, the
/// source lines or the trace.
enum class Depth : std::uint8_t { Quick, Complete };

/// How a run's cycles came about, and how long one takes.
struct RunClock {
  Timing timing = Timing::Estimated;
  std::optional<double> clock_hz;
  bool has_estimated_host_waits = false;
};

struct Observations {
  /// By severity, and then by share.
  std::vector<Observation> found;
  /// Why some rules could not be applied.
  std::vector<Absence> unchecked;
  bool complete = true;
  /// What the remedies are to be written in.
  Setup setup;
  /// For those about cycles.
  RunClock run;
};

/// Throws Unavailable when no rule can be applied.
Observations observe(const Report& report, Depth depth, const Progress& progress = {});

}  // namespace tilescope
