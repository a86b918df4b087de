#include "tilescope/analysis/layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/shares.hpp"
#include "tilescope/core/table_of.hpp"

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

Table layers_table(const Layers& layers) {
  Table table{layers.log->layers.size(), {}};
  const auto add = [&](std::string title, Unit unit,
                       const std::function<Cell(const Layers&, const Layer&)>& get) {
    table.columns.push_back({std::move(title), unit, [layers, get](std::size_t row) {
                               return get(layers, layers.log->layers[row]);
                             }});
  };
  add("Layer", Unit::Id,
      [](const Layers&, const Layer& layer) { return std::int64_t{layer.index}; });
  if (layers.log->cores.size() > 1)
    add("Core", Unit::Id,
        [](const Layers&, const Layer& layer) { return std::int64_t{layer.core.value}; });
  add("Type", Unit::Text, [](const Layers& all, const Layer& layer) {
    return all.type_of(layer).empty() ? Cell() : std::string(all.type_of(layer));
  });
  add("Start", Unit::Microseconds,
      [](const Layers& all, const Layer& layer) { return all.log->microseconds(layer.start); });
  add("Duration", Unit::Microseconds,
      [](const Layers& all, const Layer& layer) { return all.log->microseconds(layer.cycles); });
  add("Cycles", Unit::Count, [](const Layers&, const Layer& layer) { return layer.cycles; });
  add("Of the run", Unit::Fraction, &Layers::share_of);
  constexpr std::array titles{"Conv", "Vector", "Load", "Store"};
  for (std::size_t unit = 0; unit < counted_unit_count; ++unit)
    add(titles.at(unit), Unit::Fraction, [unit](const Layers&, const Layer& layer) {
      return unit_share(layer, static_cast<EngineKind>(unit));
    });
  add("Bound by", Unit::Text,
      [](const Layers&, const Layer& layer) { return std::string(bound_name(layer)); });
  add("Cycles to gain", Unit::Count,
      [](const Layers&, const Layer& layer) { return layer.overlap_gain; });
  return table;
}

Table totals_table(std::vector<TypeTotal> totals) {
  return TableOf(std::move(totals))
      .add("Type", Unit::Text, &TypeTotal::type)
      .add("Layers", Unit::Count, &TypeTotal::layers)
      .add("Cycles", Unit::Count, &TypeTotal::cycles)
      .add("Of the run", Unit::Fraction, &TypeTotal::share)
      .add("Cycles to gain", Unit::Count, &TypeTotal::overlap_gain)
      .table();
}

}  // namespace tilescope
