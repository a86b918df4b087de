#pragma once

#include <map>
#include "analysis/attribution/memory_parts.hpp"
#include "analysis/insights/observations.hpp"
#include "analysis/liveness/liveness.hpp"
#include "analysis/memory/address_space.hpp"
#include "analysis/what_if/predictor.hpp"
#include "tilescope/analysis/memory/fit.hpp"

// Each rule looks for one problem, and throws Unavailable when the report lacks what it needs.
namespace tilescope::rules {

/// A run's cycles by the type of the operation that they go to.
struct CyclesByType {
  /// Each indexed by Cause.
  struct Type {
    /// Those of each step's slowest tile.
    std::array<Cycles, cause_count> own{};
    /// As the ledger charges them.
    std::array<double, cause_count> charged{};
  };

  /// Without transfers, which have causes of their own.
  std::map<std::string, Type> types;
  /// Of all steps but syncs.
  Cycles all = 0;
  /// These two are as the ledger charges them.
  std::array<double, cause_count> in_library{};
  double between_replicas = 0;
};

/// Made once for each report.
std::shared_ptr<const CyclesByType> cycles_by_type_of(const PoplarReport& report,
                                                      const Progress& progress);

/// Whether the name is that of a step or a variable within a convolution or a matrix
/// multiplication.
bool is_of_library_product(std::string_view name);

/// What the rules share, worked out when the first of them asks.
class Investigation {
 public:
  Investigation(const PoplarReport& report, Depth depth, const Progress& progress)
      : report(report), progress(progress), depth_(depth), predictor_(report, progress) {}

  const PoplarReport& report;
  const Progress& progress;

  [[nodiscard]] bool is_quick() const { return depth_ == Depth::Quick; }
  const Fit& fit();
  TileId fullest() { return fit().fullest.front(); }
  /// Fullest first.
  const std::vector<TileId>& fullest_of_each_ipu();
  /// Whether the fullest tile is over nine tenths full.
  bool tight() { return fit().fullest_bytes * 10 > fit().limit * 9; }
  const TilePeak& peak();
  /// These two are not held on to, so that the store can evict them to make room for the trials.
  [[nodiscard]] Part<Trace> trace() const { return PoplarReport(report).trace(progress); }
  [[nodiscard]] std::shared_ptr<const Timeline> timeline() const {
    return timeline_of(PoplarReport(report), progress);
  }
  const Setup& setup();
  bool can(Remedy::Kind kind) { return can_be_made(kind, setup()); }
  /// Whether the engine option has this value.
  [[nodiscard]] bool has_option(std::string_view name, std::string_view value) const;
  /// Whether half-precision products have single-precision partial sums. Empty when that is not
  /// known.
  [[nodiscard]] std::optional<bool> has_float_partials() const;
  /// Trials give the figures of this tile, which is the fullest of its IPU, or by default of all.
  void focus_on(std::optional<TileId> tile) { focus_ = tile; }
  /// Empty in a quick check, and when the report lacks what the what-if needs.
  std::optional<Remedy::Trial> trial_of(const std::vector<Change>& changes);
  /// The same for the fullest tile of each IPU. Empty when it cannot be tried.
  const std::vector<Remedy::Trial>& trials_on_each_ipu(const std::vector<Change>& changes);
  [[nodiscard]] std::optional<SourceLocation> line_of(std::optional<UnloweredId> variable);
  [[nodiscard]] std::optional<SourceLocation> line_of(std::optional<ProgramId> program);
  [[nodiscard]] std::optional<SourceLocation> line_of(ExecutedId step);

  /// An observation about so many bytes of a tile, by default the fullest.
  Observation on_tile(figures::Any figures, Bytes bytes, std::optional<TileId> tile = {});
  /// Whether so many bytes of the fullest tile are worth a word.
  bool worth_noting(Bytes bytes);
  /// Points the observation at the first of these variables, and cites the first few.
  void cite(Observation& observation, const std::vector<LiveVariable>& variables);

 private:
  std::vector<Remedy::Trial> try_on_each_ipu(const std::vector<Change>& changes);

  Depth depth_;
  std::optional<Fit> fit_;
  std::vector<TileId> fullest_of_each_ipu_;
  std::optional<TilePeak> peak_;
  Predictor predictor_;
  std::optional<Setup> setup_;
  std::optional<TileId> focus_;
  /// For the fullest tile of each IPU, fullest first. None for changes that cannot be tried.
  std::vector<std::pair<std::vector<Change>, std::vector<Remedy::Trial>>> trials_;
};

using Found = std::vector<Observation>;

Found fit(Investigation& known);
Found gaps(Investigation& known);
Found memory_regions(Investigation& known);
Found uneven_mapping(Investigation& known);
Found always_live(Investigation& known);
Found rearrangements(Investigation& known);
Found messages(Investigation& known);
Found vertex_state(Investigation& known);
Found vertex_code(Investigation& known);
Found exchange_code(Investigation& known);
Found profiling(Investigation& known);
/// The totals, and the entries of each cause that a finding cites. Made once for each report.
std::shared_ptr<const Ledger> top_of_ledger(const PoplarReport& report, const Progress& progress);
Found ledger(Investigation& known);
Found operation_type(Investigation& known);
Found idle_stages(Investigation& known);
Found transfer_bound_layers(const SigmaStarReport& report, const Progress& progress);
Found slow_layers(const SigmaStarReport& report, const Progress& progress);
/// Finds nothing itself: it says when `slow_layers` cannot judge the convolutions.
Found convolution_throughput(const SigmaStarReport& report, const Progress& progress);

Found largest_share(const SigmaStarReport& report, const Progress& progress);
/// With a log, these are ranked by the cycles of their layers.
Found model_operators_by_trait(const SigmaStarReport& report, const Progress& progress);
Found variable_buffer(const SigmaStarReport& report, const Progress& progress);

/// A tensor of which one tile has far more than its share.
struct UnevenVariable {
  LiveVariable on_tile;
  Bytes ipu_bytes = 0;
  /// What it has there beyond its mean over the IPU.
  Bytes excess = 0;
};
/// Largest excess first.
std::vector<UnevenVariable> uneven_variables(Investigation& known, TileId tile);

Observation of_cycles(figures::Any figures, Cycles cycles, Cycles whole);
Bytes size_of(const std::vector<LiveVariable>& variables);
inline bool is_of_profiler(const LiveItem& item) {
  return is_profilers(item.name, item.category);
}

}  // namespace tilescope::rules
