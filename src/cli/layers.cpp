#include <fmt/core.h>

#include "cli/commands.hpp"
#include "tilescope/analysis/layers.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/storage/atomic_file.hpp"

namespace tilescope::cli {
namespace {

Result log_result(const Request& request, const LayerLog& log) {
  return {.fields = {{"cycles", log.cycles()},
                     {"chip", log.chip.empty() ? Json() : Json(log.chip)},
                     {"frequency_mhz", log.frequency_mhz}},
          .heading = facts_text(log_facts(request.report, request.progress))};
}

Table layer_rows(const Layers& layers) {
  std::vector<const Layer*> rows;
  for (const Layer& layer : layers.log->layers) rows.push_back(&layer);
  TableOf table(std::move(rows));
  table.add("core", Unit::Id, &Layer::core)
      .add("index", Unit::Id, &Layer::index)
      .add("type", Unit::Text,
           [layers](const Layer* layer) {
             return layers.type_of(*layer).empty() ? Cell() : std::string(layers.type_of(*layer));
           })
      .add("start", Unit::Count, &Layer::start)
      .add("cycles", Unit::Count, &Layer::cycles)
      .add("share", Unit::Fraction,
           [layers](const Layer* layer) { return layers.share_of(*layer); });
  constexpr std::array keys{"conv_cycles", "vector_cycles", "dma_load_cycles", "dma_store_cycles"};
  for (std::size_t unit = 0; unit < counted_unit_count; ++unit)
    table.add(keys.at(unit), Unit::Count,
              [unit](const Layer* layer) { return layer->unit_cycles.at(unit); });
  return table.add("bound", Unit::Text, [](const Layer* layer) { return bound_name(*layer); })
      .add("overlap_gain", Unit::Count, &Layer::overlap_gain)
      .table();
}

Table type_rows(const Layers& layers) {
  return TableOf(totals_by_type(layers))
      .add("type", Unit::Text, &TypeTotal::type)
      .add("layers", Unit::Count, &TypeTotal::layers)
      .add("cycles", Unit::Count, &TypeTotal::cycles)
      .add("share", Unit::Fraction, &TypeTotal::share)
      .table();
}

/// As get_op_time_cost.py prints them.
std::string vendor_table(const Layers& layers, LayerMode mode) {
  std::string text;
  if (mode == LayerMode::Total) {
    for (const TypeTotal& total : totals_by_type(layers))
      text += fmt::format("{} {:.3f}%\n", printable(total.type), total.share * 100);
    return text;
  }
  for (const Layer& layer : layers.log->layers) {
    if (layers.type_of(layer).empty()) continue;
    if (layer.index == 0 && layers.log->cores.size() > 1)
      text += fmt::format("core {}\n", layer.core.value);
    text += fmt::format("{} {} {:.3f}%\n", layer.index, printable(layers.type_of(layer)),
                        layers.share_of(layer) * 100);
  }
  return text;
}

}  // namespace

Result layers(const Request& request) {
  const Layers layers = load_layers(request.report, request.progress);
  Result result = log_result(request, *layers.log);
  result.rows_key = "layers";
  result.rows = layer_rows(layers);
  result.rank_column = 4;
  result.fields["operator_types"] = layers.types ? to_json(type_rows(layers)) : Json();
  if (!request.options.chrome_path.empty())
    write_atomically(request.options.chrome_path, [&](std::ostream& out) {
      write_chrome_trace(*layers.log, request.options.instructions, out);
    });
  const LayerMode mode = request.options.layer_mode;
  if (mode == LayerMode::Layers) return result;
  // JSON has the layers even without types, and its warnings say why.
  if (request.format == Format::Json) {
    if (!layers.types) result.warnings.push_back(layers.types.absence().message());
    return result;
  }
  layers.types.require();
  result.heading = vendor_table(layers, mode);
  result.fixed_layout = true;
  result.heading_only = true;
  if (mode == LayerMode::Total) result.rows = type_rows(layers);
  return result;
}

Result layer_trace(const Request& request) {
  const Layers layers = load_layers(request.report, request.progress);
  const LayerLog& log = *layers.log;
  Result result = log_result(request, log);
  if (!request.options.chrome_path.empty()) {
    write_atomically(request.options.chrome_path, [&](std::ostream& out) {
      write_chrome_trace(log, request.options.instructions, out);
    });
    result.heading_only = true;
  }
  const auto no_tiles = [](const Layer&) { return Cell(); };
  result.rows_key = "steps";
  result.rank_column = 3;
  result.rows =
      TableOf(log.layers)
          .add("core", Unit::Id, &Layer::core)
          .add("type", Unit::Text, [](const Layer&) { return "Layer"; })
          .add("name", Unit::Text, [](const Layer& layer) { return std::to_string(layer.index); })
          .add("cycles", Unit::Count, &Layer::cycles)
          .add("active_tiles", Unit::Count, no_tiles)
          .add("tile_balance", Unit::Fraction, no_tiles)
          .add("end", Unit::Count, [](const Layer& layer) { return layer.start + layer.cycles; })
          .table();
  return result;
}

}  // namespace tilescope::cli
