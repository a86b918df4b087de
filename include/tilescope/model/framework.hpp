#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tilescope {

/// What the user wrote the program in. Poplar stands for no framework.
enum class Framework : std::uint8_t { PopTorch, PopArt, PopXl, TensorFlow, Poplar };

/// "poptorch", "popart", "popxl", "tensorflow" or "poplar".
std::string_view to_string(Framework framework);

/// What a tensor is for.
enum class TensorRole : std::uint8_t {
  Weight,
  Gradient,
  Accumulator,
  OptimiserState,
  Stash,
  Activation,
  Code
};

/// "weight", "gradient", "accumulator", "optimiser_state", "stash", "activation" or "code".
std::string_view to_string(TensorRole role);

/// Where the framework was told to run an operation.
struct StagePlacement {
  std::optional<std::uint32_t> pipeline_stage;
  /// Within a replica.
  std::optional<std::uint32_t> ipu;

  bool operator==(const StagePlacement&) const = default;
};

}  // namespace tilescope
