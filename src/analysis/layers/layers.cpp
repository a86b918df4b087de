#include "tilescope/analysis/layers/layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/ratio.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {

std::string_view to_string(EngineKind kind) {
  constexpr std::array<std::string_view, engine_kind_count> names{
      "conv", "vector", "load", "store", "scalar", "L3 DMA", "unknown"};
  return names.at(static_cast<std::size_t>(kind));
}

std::optional<EngineKind> bounding_unit(const Layer& layer) {
  const auto* busiest = std::ranges::max_element(layer.unit_cycles);
  if (*busiest == 0 || *busiest * 2 < layer.cycles) return std::nullopt;
  return static_cast<EngineKind>(busiest - layer.unit_cycles.begin());
}

std::string_view bound_name(const Layer& layer) {
  const std::optional<EngineKind> unit = bounding_unit(layer);
  return unit ? to_string(*unit) : "none busy";
}

double unit_share(const Layer& layer, EngineKind unit) {
  return ratio(layer.unit_cycles.at(static_cast<std::size_t>(unit)), layer.cycles);
}

std::string_view Layers::type_of(const Layer& layer) const {
  return types ? std::string_view(types->at(static_cast<std::size_t>(&layer - log->layers.data())))
               : "";
}

std::string Layers::name_of(const Layer& layer) const {
  const std::string_view type = type_of(layer);
  return fmt::format("Layer {}{}{}{}", layer.index,
                     log->cores.size() > 1 ? fmt::format(" of core {}", layer.core.value) : "",
                     type.empty() ? "" : ": ", type);
}

double Layers::share_of(const Layer& layer) const {
  return ratio(layer.cycles, log->core(layer.core).cycles);
}

std::string duration_text(const LayerLog& log, Cycles cycles) {
  return format_cycles(cycles, log.frequency_mhz * 1e6);
}

Layers load_layers(const Report& report, const Progress& progress) {
  report.layer_log(progress).require();
  return {report.layer_log(progress), report.layer_types(progress)};
}

std::vector<TypeTotal> totals_by_type(const Layers& layers) {
  const std::vector<std::string>& types = *layers.types;
  const std::vector<Layer>& all = layers.log->layers;
  std::map<std::string_view, TypeTotal> by_type;
  Cycles whole = 0;
  for (LayerId id; id.value < all.size(); ++id.value) {
    if (types[id.value].empty()) continue;
    const Layer& layer = all[id.value];
    TypeTotal& total = by_type[types[id.value]];
    if (total.layers++ == 0 || layer.cycles > all[total.longest.value].cycles) total.longest = id;
    total.cycles += layer.cycles;
    total.overlap_gain += layer.overlap_gain;
    whole += layer.cycles;
  }
  std::vector<TypeTotal> totals;
  for (auto& [type, total] : by_type) {
    total.type = type;
    total.share = ratio(total.cycles, whole);
    totals.push_back(total);
  }
  std::ranges::stable_sort(totals, std::greater(), &TypeTotal::cycles);
  return totals;
}

}  // namespace tilescope
