#pragma once

#include "tilescope/analysis/common/fact.hpp"
#include "tilescope/analysis/trace/ledger.hpp"

namespace tilescope {

struct Finding {
  /// A Note explains something that costs too little to be a problem.
  enum class Severity : std::uint8_t { Critical, Warning, Note };
  /// Bytes are those on one tile, since it is each tile that must fit.
  enum class Stake : std::uint8_t { TileBytes, RunCycles };

  /// Where its evidence is to be seen.
  struct Place {
    enum class Kind : std::uint8_t { Memory, Liveness, Programs, Trace, Layers };

    Kind kind = Kind::Memory;
    std::optional<VariableId> variable;
    std::optional<StepId> step;
    std::optional<ProgramId> program;
    std::optional<ExecutedId> executed;
    std::optional<LayerId> layer;
  };

  std::string rule;
  std::string title;
  /// What was found, with its figures.
  std::string message;
  Stake stake = Stake::TileBytes;
  std::int64_t at_stake = 0;
  /// `at_stake` over the tile's memory, or over the run's cycles. Findings are ranked by it.
  double share = 0;
  Severity severity = Severity::Note;
  std::optional<TileId> tile;
  std::vector<Fact> evidence;
  std::string advice;
  std::optional<SourceLocation> source;
  /// The variable that it is mainly about, by the name that a what-if takes, and by its full name.
  std::string variable;
  std::string lowered_variable;
  Place place;

  /// "14.0 KiB" or "1,234 cycles". Empty when nothing is at stake.
  [[nodiscard]] std::string stake_text() const;
  /// The evidence, then the source line if it is known, then the advice.
  [[nodiscard]] std::vector<Fact> facts() const;
};

/// "critical", "warning" or "note".
std::string_view to_string(Finding::Severity severity);

struct Insights {
  /// Most important first.
  std::vector<Finding> findings;
  /// Why some rules could not be applied.
  std::vector<std::string> unchecked;
  bool complete = true;

  [[nodiscard]] bool healthy() const;
  /// "Does not fit", "3 things to look at" or "Healthy".
  [[nodiscard]] std::string verdict() const;
};

/// Quick applies the rules that read only the fullest tile. The others need every variable, the
/// source lines or the trace.
enum class Depth : std::uint8_t { Quick, Complete };

/// Throws Unavailable when no rule can be applied.
Insights find_insights(const Report& report, Depth depth, const Progress& progress = {});

}  // namespace tilescope
