#pragma once

#include "tilescope/report/report.hpp"

namespace tilescope {

/// "conv", "vector", "load", "store", "scalar", "L3 DMA" or "unknown".
std::string_view to_string(EngineKind kind);

/// Its busiest unit, unless that works for less than half of it.
std::optional<EngineKind> bounding_unit(const Layer& layer);
/// That unit's name, or "none busy".
std::string_view bound_name(const Layer& layer);

/// A log with its operator types, if they are known.
struct Layers {
  Part<LayerLog> log;
  Part<std::vector<std::string>> types;

  /// Empty when it is not known.
  [[nodiscard]] std::string_view type_of(const Layer& layer) const;
  /// "Layer 3: CONV_2D", with the core if there are two.
  [[nodiscard]] std::string name_of(const Layer& layer) const;
  /// Of its core's cycles.
  [[nodiscard]] double share_of(const Layer& layer) const;
};

/// Throws Unavailable when the report has no log.
Layers load_layers(const Report& report, const Progress& progress = {});

/// Zero for a layer of no cycles.
double unit_share(const Layer& layer, EngineKind unit);

struct TypeTotal {
  std::string type;
  std::int64_t layers = 0;
  Cycles cycles = 0;
  /// Of the layers whose types are known.
  double share = 0;
  Cycles overlap_gain = 0;
  LayerId longest;
};

/// Largest first. Throws Unavailable when the types are not known.
std::vector<TypeTotal> totals_by_type(const Layers& layers);

/// "1,234 cycles (1.54 µs)"
std::string duration_text(const LayerLog& log, Cycles cycles);

}  // namespace tilescope
