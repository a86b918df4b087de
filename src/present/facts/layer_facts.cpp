#include "tilescope/present/layer_facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "present/shares.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/insights.hpp"

namespace tilescope {

std::vector<Fact> layer_facts(const Layers& layers, LayerId id) {
  const LayerLog& log = *layers.log;
  const Layer& layer = log.layers.at(id.value);
  std::vector<Fact> facts{{"Takes", duration_text(log, layer.cycles)},
                          {"Of the run", display_text(layers.share_of(layer), Unit::Fraction)},
                          {"Starts at", duration_text(log, layer.start)},
                          {"Bound by", std::string(bound_name(layer))}};
  constexpr std::array titles{"Conv", "Vector, both engines", "DMA load", "DMA store"};
  for (std::size_t unit = 0; unit < counted_unit_count; ++unit)
    facts.push_back({titles.at(unit), percent(layer.unit_cycles.at(unit), layer.cycles) + ", " +
                                          format_count(layer.unit_cycles.at(unit), "cycle")});
  facts.push_back({"Overlap saves at most", duration_text(log, layer.overlap_gain)});
  return facts;
}

std::vector<Fact> log_facts(const Report& report, const Progress& progress) {
  const LayerLog& log = *report.layer_log(progress);
  const char* clock_origin =
      log.chip.empty() ? "from the JSON" : "the default; the log does not say";
  std::vector<Fact> facts{
      {"Chip", log.chip.empty() ? "not recorded" : log.chip + ", as given"},
      {"Clock", fmt::format("{:g} MHz, {}", log.frequency_mhz,
                            report.files().log_options.frequency_mhz ? "as given" : clock_origin)}};
  for (const LayerLog::Core& core : log.cores) {
    const std::span<const Layer> own = log.layers_of(core.id);
    facts.push_back({fmt::format("Core {}", core.id.value),
                     own.empty() ? "no whole layer"
                                 : format_count(std::ssize(own), "layer") + " in " +
                                       duration_text(log, core.cycles)});
  }
  if (log.layers.empty()) return facts;
  std::map<std::optional<EngineKind>, Cycles> by_bound;
  Cycles whole = 0;
  Cycles gain = 0;
  for (const Layer& layer : log.layers) {
    by_bound[bounding_unit(layer)] += layer.cycles;
    whole += layer.cycles;
    gain += layer.overlap_gain;
  }
  const auto add_share = [&](const std::string& label, Cycles cycles) {
    if (cycles > 0) facts.push_back({label, percent(cycles, whole) + " of the layers' time"});
  };
  for (const auto& [unit, cycles] : by_bound) {
    if (unit) add_share("Bound by " + std::string(to_string(*unit)), cycles);
  }
  add_share("No unit busy", by_bound[std::nullopt]);
  facts.push_back(
      {"Overlap saves at most", percent(gain, whole) + ", " + duration_text(log, gain)});
  return facts;
}

std::vector<Fact> printout_facts(const Report& report, const Progress& progress) {
  std::vector<Fact> facts;
  std::map<std::string, Bytes> buffers;
  for (const ModelPrintout& model : *report.printouts(progress)) {
    const std::string file = model.file.substr(model.file.rfind('/') + 1);
    facts.push_back(
        {"Model", model.model.empty() ? "as in " + file : model.model + ", as in " + file});
    for (const ModelPrintout::Field& field : model.fields)
      facts.push_back(
          {field.name,
           field.value + (field.unreliable ? " (unreliable: printed while logging)" : "")});
    if (model.variable_buffer_bytes && !model.model.empty())
      buffers[model.model] = *model.variable_buffer_bytes;
  }
  if (buffers.size() > 1)
    facts.push_back(
        {"Shared variable buffer",
         format_bytes_exact(
             std::ranges::max_element(buffers, {}, [](const auto& entry) { return entry.second; })
                 ->second) +
             ": the largest, which the models can share"});
  return facts;
}

}  // namespace tilescope
