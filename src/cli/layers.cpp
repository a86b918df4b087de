#include <fmt/core.h>

#include "cli/commands.hpp"
#include "tilescope/analysis/layers/layers.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/chrome_trace.hpp"
#include "tilescope/present/layer_facts.hpp"
#include "tilescope/present/layer_tables.hpp"
#include "tilescope/storage/atomic_file.hpp"

namespace tilescope::cli {
namespace {

Result log_result(const Request& request, const LayerLog& log) {
  return {.fields = {{"cycles", log.cycles()},
                     {"chip", log.chip.empty() ? Json() : Json(log.chip)},
                     {"frequency_mhz", log.frequency_mhz}},
          .heading = facts_text(log_facts(request.report, request.progress))};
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
  result.rows = data_of(layers_table(layers));
  result.rank_key = "cycles";
  result.fields["operator_types"] =
      layers.types ? to_json(totals_table(totals_by_type(layers))) : Json();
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
  if (mode == LayerMode::Total) result.rows = data_of(totals_table(totals_by_type(layers)));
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
  result.rows_key = "steps";
  result.rank_key = "cycles";
  result.rows = data_of(layer_step_table(log));
  return result;
}

}  // namespace tilescope::cli
