#include "tilescope/present/layer_tables.hpp"

#include "present/tables/columns.hpp"

namespace tilescope {
namespace {

/// People see each unit's share of the layer, and scripts get its cycles.
void add_unit_columns(TableOf<Layer>& table) {
  struct Names {
    const char* share_key;
    const char* title;
    const char* cycles_key;
  };
  constexpr std::array<Names, counted_unit_count> units{{{"conv", "Conv", "conv_cycles"},
                                                         {"vector", "Vector", "vector_cycles"},
                                                         {"load", "Load", "dma_load_cycles"},
                                                         {"store", "Store", "dma_store_cycles"}}};
  for (std::size_t unit = 0; unit < counted_unit_count; ++unit) {
    const Names& names = units.at(unit);
    table.add_shown(names.share_key, names.title, Unit::Fraction, [unit](const Layer& layer) {
      return unit_share(layer, static_cast<EngineKind>(unit));
    });
    table.add_data(names.cycles_key, Unit::Count,
                   [unit](const Layer& layer) { return layer.unit_cycles.at(unit); });
  }
}

}  // namespace

Table layers_table(const Layers& layers) {
  const auto shared = std::make_shared<const Layers>(layers);
  TableOf table(shared, layers.log->layers);
  table.add("index", "Layer", Unit::Id, &Layer::index);
  if (layers.log->cores.size() > 1) table.add_shown("core", "Core", Unit::Id, &Layer::core);
  table.add_data("core", Unit::Id, &Layer::core)
      .add("type", "Type", Unit::Text,
           [shared](const Layer& layer) { return missing_if_empty(shared->type_of(layer)); })
      .add_shown("start", "Start", Unit::Microseconds,
                 [shared](const Layer& layer) { return shared->log->microseconds(layer.start); })
      .add_data("start", Unit::Count, &Layer::start)
      .add_shown("duration", "Duration", Unit::Microseconds,
                 [shared](const Layer& layer) { return shared->log->microseconds(layer.cycles); })
      .add("cycles", "Cycles", Unit::Count, &Layer::cycles)
      .add("share", "Of the run", Unit::Fraction,
           [shared](const Layer& layer) { return shared->share_of(layer); });
  add_unit_columns(table);
  return table.add("bound", "Bound by", Unit::Text, bound_name)
      .add("overlap_gain", "Cycles to gain", Unit::Count, &Layer::overlap_gain)
      .order_data({"core", "index"})
      .table();
}

Table layer_step_table(const LayerLog& log) {
  const auto no_tiles = [](const Layer&) { return Cell(); };
  return TableOf(log.layers)
      .add("core", "Core", Unit::Id, &Layer::core)
      .add("type", "Type", Unit::Text, [](const Layer&) { return "Layer"; })
      .add("name", "Name", Unit::Text,
           [](const Layer& layer) { return std::to_string(layer.index); })
      .add("cycles", "Cycles", Unit::Count, &Layer::cycles)
      .add_data("active_tiles", Unit::Count, no_tiles)
      .add_data("tile_balance", Unit::Fraction, no_tiles)
      .add("end", "End", Unit::Count, [](const Layer& layer) { return layer.start + layer.cycles; })
      .table();
}

Table totals_table(std::vector<TypeTotal> totals) {
  return TableOf(std::move(totals))
      .add("type", "Type", Unit::Text, &TypeTotal::type)
      .add("layers", "Layers", Unit::Count, &TypeTotal::layers)
      .add("cycles", "Cycles", Unit::Count, &TypeTotal::cycles)
      .add("share", "Of the run", Unit::Fraction, &TypeTotal::share)
      .add_shown("overlap_gain", "Cycles to gain", Unit::Count, &TypeTotal::overlap_gain)
      .table();
}

Table tensors_table(const Report& report, const Progress& progress) {
  struct Row : ModelPrintout::Tensor {
    std::string model;
  };
  std::vector<Row> rows;
  for (const ModelPrintout& model : *report.printouts(progress)) {
    for (const ModelPrintout::Tensor& tensor : model.tensors) rows.push_back({tensor, model.model});
  }
  const auto printed = [](std::string Row::*field) {
    return [field](const Row& row) { return missing_if_empty(row.*field); };
  };
  return TableOf(std::move(rows))
      .add("tensor", "Tensor", Unit::Text, &Row::role)
      .add("name", "Name", Unit::Text, printed(&Row::name))
      .add("type", "Type", Unit::Text, printed(&Row::type))
      .add("shape", "Shape", Unit::Text, printed(&Row::shape))
      .add("bytes", "Size", Unit::Text, printed(&Row::size))
      .add("model", "Model", Unit::Text, printed(&Row::model))
      .table();
}

}  // namespace tilescope
