#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "tilescope/core/progress.hpp"

namespace tilescope::sample {

enum class Imitated : std::uint8_t { PopTorch, PopArt, PopXl, TensorFlow };

/// A transformer in training. The same options always give the same report. As with Poplar, any
/// change to a setting of the compilation maps every tensor afresh.
struct SampleOptions {
  std::uint64_t seed = 1;
  std::uint32_t ipus = 1;
  std::uint32_t tiles_per_ipu = 1472;
  std::uint32_t layers = 2;
  std::int64_t hidden_size = 768;
  std::int64_t sequence_length = 512;
  std::int64_t batch_size = 4;
  /// The most of an IPU's tiles that one operation uses. The number of variables follows it.
  std::uint32_t spread_percent = 100;
  /// Plants a table mapped onto four tiles, and an outsized rearrangement.
  bool problems = false;
  /// Off imitates a report captured without autoReport.outputLoweredVars.
  bool lowered_variables = true;
  /// Calls of Engine::run, each a pipelined training step. It is run even if it does not fit.
  std::uint32_t runs = 0;
  /// Copies of the program, each on `ipus` IPUs of its own.
  std::uint32_t replicas = 1;
  /// Plants an always-live variable "cache/table" of this size on the first `planted_tiles` tiles.
  std::int64_t planted_bytes = 0;
  std::uint32_t planted_tiles = 4;
  /// More debug contexts under each library call, as real libraries write for their inner parts.
  std::uint32_t extra_contexts = 0;
  /// The only replica whose runs are profiled, as with profiler.replicaToProfile.
  std::optional<std::uint32_t> replica_to_profile;
  /// The number of layers on each IPU. Empty divides them evenly.
  std::vector<std::uint32_t> split;
  /// How many times wider than the hidden size each layer's MLP is. The list repeats.
  std::vector<std::int64_t> mlp_widths{4};
  /// Micro batches in a training step.
  std::uint32_t accumulation_steps = 8;
  /// So many layers, from the first, keep only their input, and run again in the backward pass.
  std::uint32_t recomputed_layers = 0;
  /// Two single-precision moments for each weight, in place of one half-precision momentum.
  bool adam = false;
  /// The optimiser's state is in remote buffers, and each part of it on the chip only for its
  /// update.
  bool offload_optimiser_state = false;
  /// Makes the code of every exchange so many times larger.
  std::int64_t exchange_code_factor = 1;
  /// Plants so many small variables on tile 0, of which no two may share a memory element.
  std::uint32_t planted_constraints = 0;
  /// Its contexts, its names and its defaults. Without one it is PopTorch, with layers that have
  /// names of their own, and with half-precision partials.
  std::optional<Imitated> framework;
  /// Each stage of a pipeline but the last runs again from its input. By default in PopTorch, and
  /// where checkpoints require it.
  std::optional<bool> recompute_stages;
  std::optional<bool> half_partials;
  bool single_precision = false;
  /// The head shares the embedding's weight, and so is a further stage on IPU 0.
  bool tied_head = false;
  /// Each replica has its share of the optimiser's state.
  bool shard_optimiser_state = false;
  /// The layers of an IPU share an operation, as PopART's outlining has them do.
  bool outlined = false;
  /// The share of a tile that the temporaries of one product may take.
  double memory_proportion = 0.6;
  /// The mapping follows the seed alone, so that two reports differ in nothing but their options.
  bool keeps_mapping = false;
  /// As in real traces, neighbouring tiles differ in their cycles, an exchange takes cycles on the
  /// tiles that send too, and tiles leave a sync a few cycles apart.
  bool varied_cycles = false;

  [[nodiscard]] Imitated imitated() const { return framework.value_or(Imitated::PopTorch); }
  [[nodiscard]] bool recomputes_stages() const {
    return recompute_stages.value_or(imitated() == Imitated::PopTorch ||
                                     (recomputed_layers > 0 && imitated() != Imitated::PopXl));
  }
  /// TensorFlow does so by default wherever it accumulates gradients.
  [[nodiscard]] bool offloads_state() const {
    return offload_optimiser_state || framework == Imitated::TensorFlow;
  }
  [[nodiscard]] std::int64_t element_bytes() const { return single_precision ? 4 : 2; }
  [[nodiscard]] std::int64_t partial_bytes() const {
    return !single_precision && half_partials.value_or(!framework) ? 2 : 4;
  }
};

/// Two IPUs, with problems: it does not fit.
SampleOptions demo_options();

/// The demo's model without its problems, at several micro-batch sizes: a folder for each in
/// `folder`.
void write_sweep_sample(const std::filesystem::path& folder, const Progress& progress = {});

/// A SigmaStar 37X's log of one inference of a small convolutional network, and that network's
/// fixed.sim. Their names start with "tilescope-sample", which marks them as synthetic.
void write_sigmastar_sample(const std::filesystem::path& folder);

/// Writes a synthetic report into `folder`, which must be empty or not yet exist.
/// Throws std::runtime_error when it cannot.
void write_sample(const SampleOptions& options, const std::filesystem::path& folder,
                  const Progress& progress = {});

}  // namespace tilescope::sample
