// The variables that fill the fullest tiles.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/insights/rules.hpp"
#include "tilescope/analysis/memory/glossary.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::rules {
namespace {

template <typename Keep>
std::vector<LiveVariable> live_at_peak(Investigation& known, const Keep& keep) {
  // Without categories, nothing can be told apart.
  known.report.tile_variables(known.fullest(), known.progress).require();
  std::vector<LiveVariable> variables;
  std::ranges::copy_if(
      known.peak().live, std::back_inserter(variables),
      [&](const LiveVariable& variable) { return !is_profilers(variable) && keep(variable); });
  return variables;
}

Findings temporaries(Investigation& known, CategoryGroup group, const char* rule, const char* title,
                     const char* advice) {
  const auto variables = live_at_peak(known, [group](const LiveVariable& variable) {
    return group_of(variable.category) == group;
  });
  if (!known.worth_noting(size_of(variables))) return {};
  Finding finding = known.on_tile(rule, title, size_of(variables));
  finding.message = fmt::format(
      "{} take {} bytes of tile {} at its peak, {} of what is live then. The largest is {}.", title,
      format_count(finding.at_stake), known.fullest().value,
      percent(finding.at_stake, known.peak().bytes), variables.front().name);
  finding.advice = advice;
  finding.place = {.kind = Finding::Place::Kind::Liveness, .step = known.peak().step};
  known.cite(finding, variables);
  return {finding};
}

std::optional<Finding> most_uneven_on(Investigation& known, TileId tile) {
  const Target& target = *known.report.target();
  const VariableTotals& totals = *known.report.variable_totals(known.progress);
  std::map<std::string, LiveVariable, std::less<>> on_tile;
  for (const LiveItem& item : live_items(known.report, Scope(tile), known.progress)) {
    if (group_of(item.category) != CategoryGroup::Data) continue;
    if (const auto [entry, added] = on_tile.try_emplace(item.name, LiveVariable{item}); !added)
      entry->second.size += item.size;
  }
  std::map<std::string_view, Bytes> on_ipu;
  for (const VariableTotals::Entry& entry : totals.entries) {
    if (entry.ipu == target.ipu_of(tile) && on_tile.contains(totals.names[entry.name]))
      on_ipu[totals.names[entry.name]] += entry.size;
  }
  const auto mean = [&](const LiveVariable& variable) {
    return on_ipu[variable.name] / target.tiles_per_ipu;
  };
  std::vector<LiveVariable> uneven;
  for (const auto& [name, variable] : on_tile) {
    if (variable.size >= 3 * mean(variable) && known.worth_noting(variable.size - mean(variable)))
      uneven.push_back(variable);
  }
  if (uneven.empty()) return std::nullopt;
  std::ranges::stable_sort(uneven, std::greater(), [&](const LiveVariable& variable) {
    return variable.size - mean(variable);
  });
  const LiveVariable& worst = uneven.front();
  Finding finding = known.on_tile("uneven_mapping", "A variable is mapped unevenly",
                                  worst.size - mean(worst), tile);
  finding.message = fmt::format(
      "{} has {} of its {} bytes on tile {}. Spread over the IPU's {} tiles it would have {} "
      "there.",
      worst.name, format_count(worst.size), format_count(on_ipu[worst.name]), tile.value,
      format_count(target.tiles_per_ipu), format_count(mean(worst)));
  finding.advice =
      "Map it over more tiles: with poputil::mapTensorLinearly, or by making it with the library "
      "that uses it, such as poplin::createMatMulInputLHS or popops::createSliceableTensor.";
  known.cite(finding, uneven);
  return finding;
}

}  // namespace

Findings uneven_mapping(Investigation& known) {
  Findings findings;
  std::set<IpuId> seen;
  for (const TileId tile : known.fit().fullest) {
    if (!seen.insert(known.report.target()->ipu_of(tile)).second) continue;
    if (std::optional<Finding> finding = most_uneven_on(known, tile))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

Findings always_live(Investigation& known) {
  const auto variables = live_at_peak(known, [](const LiveVariable& variable) {
    return variable.always_live && group_of(variable.category) == CategoryGroup::Data;
  });
  const Bytes size = size_of(variables);
  if (size * 3 < known.peak().bytes || !known.worth_noting(size)) return {};
  Finding finding = known.on_tile("always_live", "Data that is always live", size);
  finding.message = fmt::format(
      "{} always live on tile {}: {} bytes, {} of its peak. The largest is {}, of {} bytes.",
      format_count(std::ssize(variables), "tensor") + (variables.size() == 1 ? " is" : " are"),
      known.fullest().value, format_count(size), percent(size, known.peak().bytes),
      variables.front().name, format_count(variables.front().size));
  finding.advice =
      "Keep weights in half precision, move the optimiser's state off the chip (PopTorch's "
      "TensorLocations.setOptimizerLocation), or split the model over more IPUs.";
  known.cite(finding, variables);
  return {finding};
}

Findings rearrangements(Investigation& known) {
  return temporaries(
      known, CategoryGroup::Rearrangement, "rearrangements", "Rearrangement copies",
      "The tensor is not laid out as its operation needs. Make it with that operation's own "
      "function, such as poplin::createMatMulInputLHS, or avoid the transpose or slice before it.");
}

Findings messages(Investigation& known) {
  return temporaries(known, CategoryGroup::Message, "messages", "Message buffers",
                     "Make the operation work in more, smaller steps: lower its "
                     "availableMemoryProportion, or split it with poptorch.serializedMatMul.");
}

Findings profiling(Investigation& known) {
  std::vector<LiveVariable> on_tile;
  std::ranges::copy_if(known.peak().live, std::back_inserter(on_tile), is_profilers);
  const LivenessCurve device = liveness_curve(known.report, {}, known.progress);
  std::vector<LiveVariable> at_peak = live_variables(known.report, {}, device.peak, known.progress);
  std::erase_if(at_peak, [](const LiveVariable& variable) {
    return variable.always_live || !is_profilers(variable);
  });
  const bool makes_the_peak = !at_peak.empty() && size_of(at_peak) * 4 >= device.peak_bytes();
  if (!makes_the_peak && !known.worth_noting(size_of(on_tile))) return {};
  Finding finding = known.on_tile("profiling", "What profiling itself costs", size_of(on_tile));
  finding.message =
      fmt::format("The profiler's own code and data take {} bytes of tile {} at its peak.",
                  format_count(finding.at_stake), known.fullest().value);
  finding.advice =
      "A build without profiling has none of this. To measure memory alone, set the engine option "
      "autoReport.outputExecutionProfile to false.";
  known.cite(finding, on_tile);
  if (makes_the_peak) {
    finding.message = fmt::format(
        "{} of the device's not-always-live peak, {} of {} bytes at step {}, is the profiler's own "
        "{}. {}",
        percent(size_of(at_peak), device.peak_bytes()), format_count(size_of(at_peak)),
        format_count(device.peak_bytes()), device.peak.value, at_peak.front().name,
        finding.message);
    finding.tile.reset();
    finding.place = {.kind = Finding::Place::Kind::Liveness, .step = device.peak};
  }
  return {finding};
}

}  // namespace tilescope::rules
