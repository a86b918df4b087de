#pragma once

#include "analysis/shares.hpp"
#include "tilescope/analysis/insights/insights.hpp"
#include "tilescope/analysis/liveness/liveness.hpp"
#include "tilescope/analysis/memory/address_space.hpp"
#include "tilescope/analysis/memory/fit.hpp"

// Each rule looks for one problem, and throws Unavailable when the report lacks what it needs.
namespace tilescope::rules {

/// A tile at the step where it has the most.
struct TilePeak {
  TileId tile;
  StepId step;
  Bytes bytes = 0;
  /// Largest first.
  std::vector<LiveVariable> live;
};

/// What the rules share, worked out when the first of them asks.
class Investigation {
 public:
  Investigation(const Report& report, Depth depth, const Progress& progress)
      : report(report), progress(progress), depth_(depth) {}

  const Report& report;
  const Progress& progress;

  const Fit& fit();
  TileId fullest() { return fit().fullest.front(); }
  /// Whether the fullest tile is over nine tenths full.
  bool tight() { return fit().fullest_bytes * 10 > fit().limit * 9; }
  const TilePeak& peak();
  [[nodiscard]] std::optional<SourceLocation> line_of(std::optional<UnloweredId> variable);
  [[nodiscard]] std::optional<SourceLocation> line_of(std::optional<ProgramId> program);
  [[nodiscard]] std::optional<SourceLocation> line_of(ExecutedId step);

  /// A finding about so many bytes of a tile, by default the fullest.
  Finding on_tile(const char* rule, std::string title, Bytes bytes,
                  std::optional<TileId> tile = {});
  /// Whether so many bytes of the fullest tile are worth a word.
  bool worth_noting(Bytes bytes);
  /// Points the finding at the first of these variables, and lists the first few as evidence.
  void cite(Finding& finding, const std::vector<LiveVariable>& variables);

 private:
  Depth depth_;
  std::optional<Fit> fit_;
  std::optional<TilePeak> peak_;
};

using Findings = std::vector<Finding>;

Findings fit(Investigation& known);
Findings gaps(Investigation& known);
Findings uneven_mapping(Investigation& known);
Findings always_live(Investigation& known);
Findings rearrangements(Investigation& known);
Findings messages(Investigation& known);
Findings vertex_state(Investigation& known);
Findings vertex_code(Investigation& known);
Findings exchange_code(Investigation& known);
Findings profiling(Investigation& known);
Findings ledger(Investigation& known);
Findings idle_stages(Investigation& known);
Findings transfer_bound_layers(Investigation& known);

Finding of_cycles(const char* rule, std::string title, Cycles cycles, Cycles whole);
Bytes size_of(const std::vector<LiveVariable>& variables);
/// Whether Poplar's instrumentation put it there.
bool is_profilers(const LiveItem& item);

}  // namespace tilescope::rules
