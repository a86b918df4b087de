#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/json/json_text.hpp"
#include "formats/sigmastar/sigmastar.hpp"
#include "formats/text_file.hpp"

namespace tilescope::formats::sigmastar {
namespace {

using Json = nlohmann::json;

Cycles whole_cycles(double value) {
  if (std::isnan(value) || value < 0 || value > 0x1p42)
    throw std::range_error("a time is out of range");
  return std::llround(value);
}

/// The clock is not stored, but each layer has its length in both cycles and microseconds.
double frequency_of(const std::vector<const Json*>& events) {
  const Json& longest = *std::ranges::max(
      events, {}, [](const Json* event) { return event->at("dur").get<double>(); });
  const double mhz =
      longest.at("args").at("total_cycle").get<double>() / longest.at("dur").get<double>();
  if (std::isnan(mhz) || mhz < 1e-3 || mhz > 1e6)
    throw std::range_error("its layers' lengths give no clock");
  return std::round(mhz * 1e6) / 1e6;
}

Layer read_layer(const Json& event, double frequency_mhz) {
  constexpr std::array keys{"conv_cycle_percent", "vector_cycle_percent", "dma_load_cycle_percent",
                            "dma_store_cycle_percent"};
  const Json& figures = event.at("args");
  Layer layer{.core = {event.at("pid").get<double>() >= 2 ? 1U : 0U},
              .start = whole_cycles(event.at("ts").get<double>() * frequency_mhz),
              .cycles = whole_cycles(figures.at("total_cycle").get<double>())};
  // Despite their names they are fractions.
  std::ranges::transform(keys, layer.unit_cycles.begin(), [&](const char* key) {
    return whole_cycles(figures.at(key).get<double>() * static_cast<double>(layer.cycles));
  });
  // Without the instructions, this is all that the units' times allow one to say.
  const auto [conv, vector, load, store] = layer.unit_cycles;
  layer.overlap_gain =
      std::max<Cycles>(0, std::min({conv + vector, load + store,
                                    layer.cycles - std::max({conv, vector / 2, load, store})}));
  return layer;
}

}  // namespace

bool is_timeline_json(const File& file) {
  const std::string head = TextReader(file).read(4096);
  return head.find("\"conv_cycle_percent\"") != std::string::npos;
}

LayerLog read_timeline_json(const File& file, const Progress& progress) {
  LayerLog log;
  bool unclosed = false;
  // The vendor's script writes the names of the lanes after all other events.
  bool reaches_lane_names = false;
  const auto decode = [&](const Json& root) {
    std::vector<const Json*> events;
    for (const Json& event : root.is_array() ? root : root.at("traceEvents")) {
      reaches_lane_names = event.at("ph") == "M";
      if (event.at("ph") == "X" && event.contains("args") &&
          event.at("args").contains("total_cycle"))
        events.push_back(&event);
    }
    if (events.empty()) throw std::range_error("it has no layers");
    log.frequency_mhz = frequency_of(events);
    log.engine_count =
        static_cast<std::uint32_t>(whole_cycles(events.front()->at("tid").get<double>()) % 100);
    for (const Json* event : events) log.layers.push_back(read_layer(*event, log.frequency_mhz));
  };
  decode_json(file, "the timeline of a SigmaStar log", progress, decode, &unclosed);
  if (unclosed && !reaches_lane_names) {
    log.defect = {.file = file.display_path(),
                  .cause =
                      "has no closing bracket, so it may be cut short; it is read up to its last "
                      "whole event"};
    log.warnings.push_back(log.defect->message());
  } else if (unclosed) {
    log.warnings.push_back(file.display_path() +
                           ": has no closing bracket; it is read up to its last whole event.");
  }
  std::ranges::stable_sort(log.layers, {},
                           [](const Layer& layer) { return std::pair(layer.core, layer.start); });
  std::uint32_t index = 0;
  for (Layer& layer : log.layers) {
    if (log.cores.empty() || log.cores.back().id != layer.core) {
      log.cores.push_back({layer.core});
      index = 0;
    }
    layer.index = index++;
    log.cores.back().cycles += layer.cycles;
  }
  return log;
}

}  // namespace tilescope::formats::sigmastar
