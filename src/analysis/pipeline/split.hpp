#pragma once

#include "analysis/pipeline/layer_costs.hpp"
#include "analysis/prediction_error.hpp"

namespace tilescope {

struct SplitPrediction {
  struct Stage {
    std::uint32_t first_layer = 0;
    std::uint32_t layer_count = 0;
    /// Those of its layers in a run, with what it recomputes. Empty without cycles.
    std::optional<Cycles> cycles;
    /// The highest live peak of its IPU's tiles. Empty without lowered variables.
    std::optional<Bytes> peak_tile_bytes;
    /// What its fullest tile has free: for a prediction, what the peak leaves of the budget.
    std::optional<Bytes> headroom_bytes;
    IpuId ipu;
  };

  std::vector<Stage> stages;
  /// For as many micro batches as today's run has.
  std::optional<Cycles> device_cycles;
  /// Empty when memory is not known.
  std::optional<bool> fits;
  Checkpointing checkpointing;
  /// The micro batches in a step that the framework demands of so many stages, where today's will
  /// not do. The cycles assume them.
  std::optional<std::int64_t> needed_micro_batches;
  /// Each of these keeps it from fitting.
  bool has_too_much_code = false;
  bool parts_tied_layers = false;
  /// The part of the stages' cycles that is recomputation.
  Cycles recomputed_cycles = 0;

  [[nodiscard]] Split split() const;
  [[nodiscard]] std::uint32_t ipus() const;
  [[nodiscard]] bool is_like(const SplitPrediction& other) const {
    return split() == other.split() && checkpointing == other.checkpointing;
  }
  /// The highest of any stage.
  [[nodiscard]] std::optional<Bytes> peak_tile_bytes() const;
};

/// Throws std::invalid_argument unless each stage has a layer, and each layer a stage.
SplitPrediction predict_split(const LayerCosts& costs, const Split& split,
                              Checkpointing checkpointing);

/// The fewest micro batches in a step, from `wanted` up, that the framework runs so many stages
/// with.
std::int64_t allowed_micro_batches(const LayerCosts& costs, std::size_t stages,
                                   std::int64_t wanted);

/// The layer after the last that a stage of layers [first, end) recomputes, starting with `first`.
std::size_t end_of_recomputed(const LayerCosts& costs, Checkpointing checkpointing,
                              std::size_t first, std::size_t end);

/// Those that the framework can do on so many IPUs. The first is today's, or for a program that is
/// no pipeline yet, what the framework would do by itself.
std::vector<Recomputing> ways_to_recompute(const LayerCosts& costs, std::uint32_t ipus);

/// With about as many layers on each IPU, whether or not that fits.
Split even_split(const LayerCosts& costs, std::uint32_t ipus);

/// Among the splits that fit, one whose slowest stage is the fastest, and of those the most even.
/// Without cycles, it evens out memory. Empty when none fits.
std::optional<Split> fastest_split(const LayerCosts& costs, std::uint32_t ipus,
                                   Checkpointing checkpointing, const Progress& progress = {});

/// In any way of recomputing. Empty when no number is enough.
std::optional<std::uint32_t> fewest_ipus(const LayerCosts& costs, const Progress& progress = {});

struct SplitPlan {
  std::shared_ptr<const LayerCosts> costs;
  std::uint32_t ipus = 1;
  /// With the figures of the report, where it has them.
  SplitPrediction current;
  /// Empty when no split fits.
  std::optional<SplitPrediction> best;
  bool current_is_best = false;
  /// Only when no split fits, and then empty if no number of IPUs is enough.
  std::optional<std::uint32_t> fewest_ipus;
  /// The best split in each of the other ways of recomputing.
  std::vector<SplitPrediction> alternatives;

  /// Another split over as many IPUs, which recomputes as the best does.
  [[nodiscard]] SplitPrediction predict(const Split& split) const;
  /// Per run. Negative when the best that fits is slower than today's.
  [[nodiscard]] std::optional<Cycles> gain_cycles() const;
  /// For any split of these layers. Today's has no range, so all three figures are the same.
  [[nodiscard]] std::optional<Ranged<Cycles>> cycles_of(const SplitPrediction& prediction) const;
  [[nodiscard]] std::optional<Ranged<Bytes>> peak_of(const SplitPrediction& prediction) const;
};

/// By default for today's number of IPUs. It keeps the first of `ways_to_recompute` if some split
/// fits with that, and otherwise takes the fastest that fits. Throws std::invalid_argument for more
/// IPUs than layers.
SplitPlan plan_split(std::shared_ptr<const LayerCosts> costs, std::optional<std::uint32_t> ipus,
                     const Progress& progress = {});
/// The same from a report's layer_costs, made once.
SplitPlan plan_split(const PoplarReport& report, const std::string& pattern,
                     std::optional<std::uint32_t> ipus, const Progress& progress = {});

}  // namespace tilescope
