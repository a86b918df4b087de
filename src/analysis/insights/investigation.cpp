#include <algorithm>
#include <set>

#include "analysis/attribution/sources.hpp"
#include "analysis/insights/rules.hpp"
#include "analysis/trace/throughput.hpp"
#include "core/ranges.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::rules {

Observation of_cycles(figures::Any figures, Cycles cycles, Cycles whole) {
  const double share = ratio(cycles, std::max<Cycles>(whole, 1));
  return {.figures = std::move(figures),
          .stake = Observation::Stake::RunCycles,
          .at_stake = cycles,
          .share = share,
          .severity = share >= 0.1 ? Observation::Severity::Warning : Observation::Severity::Note};
}

Bytes size_of(const std::vector<LiveVariable>& variables) {
  return total_of(variables, &LiveVariable::size);
}

const Fit& Investigation::fit() {
  if (!fit_) fit_ = check_fit(*report.target(), *report.tile_memory(progress));
  return *fit_;
}

const std::vector<TileId>& Investigation::fullest_of_each_ipu() {
  if (!fullest_of_each_ipu_.empty()) return fullest_of_each_ipu_;
  std::set<IpuId> seen;
  for (const TileId tile : fit().fullest) {
    if (seen.insert(report.target()->ipu_of(tile)).second) fullest_of_each_ipu_.push_back(tile);
  }
  return fullest_of_each_ipu_;
}

const TilePeak& Investigation::peak() {
  if (!peak_) peak_ = tile_peak(report, fullest(), progress);
  return *peak_;
}

const Setup& Investigation::setup() {
  if (setup_) return *setup_;
  Setup& setup = setup_.emplace();
  if (const Part<Framework>& framework = report.framework(progress)) setup.framework = *framework;
  if (report.target()) {
    setup.is_pipelined = report.target()->ipus_per_replica() > 1;
  } else if (const Part<Trace> run = trace()) {
    setup.is_pipelined = ipus_per_replica(report, *run) > 1;
  }
  // The IPUs may also take turns, which only a framework that marks its stages shows.
  if (setup.is_pipelined && !is_quick() && marks_stages_and_recomputation(setup.framework) &&
      report.debug_contexts(progress)) {
    setup.is_pipelined =
        std::ranges::any_of(report.debug_contexts()->placements,
                            [](const auto& entry) { return entry.second.pipeline_stage > 0U; });
  }
  return setup;
}

bool Investigation::has_option(std::string_view name, std::string_view value) const {
  const auto* options = report.engine_options(progress).get();
  return options != nullptr && std::ranges::any_of(*options, [&](const Option& option) {
           return option.name == name && option.value == value;
         });
}

std::optional<bool> Investigation::has_float_partials() const {
  const Part<std::vector<VertexType>> types = report.vertex_types(progress);
  if (!types) return std::nullopt;
  // PopLibs' convolution vertices take the type of their input, and then that of their partials.
  return std::ranges::any_of(*types, [](const VertexType& type) {
    return type.name.starts_with("poplin::ConvPartial") &&
           type.name.find("<half,float") != std::string::npos;
  });
}

std::vector<Remedy::Trial> Investigation::try_on_each_ipu(const std::vector<Change>& changes) {
  Part<WhatIf> outcome;
  try {
    outcome = Part<WhatIf>::from([&] { return predictor_.predict_peaks(changes); });
  } catch (const std::invalid_argument&) {
    // A change that the what-if refuses, as when a tensor shares its name with code, is not tried.
    return {};
  }
  if (!outcome) return {};
  std::vector<Remedy::Trial> trials;
  for (const TileId tile : fullest_of_each_ipu()) {
    const WhatIf::Tile& own = outcome->tiles[tile.value];
    trials.push_back({outcome->saves(), outcome->peak, outcome->verdict(), outcome->added_cycles,
                      outcome->worst_after, tile, own.peak_before, own.peak_after, fit().fits()});
  }
  return trials;
}

const std::vector<Remedy::Trial>& Investigation::trials_on_each_ipu(
    const std::vector<Change>& changes) {
  auto known =
      std::ranges::find_if(trials_, [&](const auto& tried) { return tried.first == changes; });
  if (known == trials_.end())
    known = trials_.emplace(trials_.end(), changes, try_on_each_ipu(changes));
  return known->second;
}

std::optional<Remedy::Trial> Investigation::trial_of(const std::vector<Change>& changes) {
  if (is_quick()) return std::nullopt;
  const std::vector<Remedy::Trial>& trials = trials_on_each_ipu(changes);
  if (trials.empty()) return std::nullopt;
  const auto focused = std::ranges::find(trials, focus_.value_or(fullest()), &Remedy::Trial::tile);
  return focused == trials.end() ? trials.front() : *focused;
}

std::optional<SourceLocation> Investigation::line_of(std::optional<UnloweredId> variable) {
  return depth_ == Depth::Quick ? std::nullopt : VariableSources(report, progress).line(variable);
}

std::optional<SourceLocation> Investigation::line_of(std::optional<ProgramId> program) {
  const std::optional<Origin> origin =
      program ? program_origin(report, *program, progress) : std::nullopt;
  return origin ? origin->line : std::nullopt;
}

std::optional<SourceLocation> Investigation::line_of(ExecutedId step) {
  const std::optional<Origin> origin = step_origin(PoplarReport(report), step, progress);
  return origin ? origin->line : std::nullopt;
}

Observation Investigation::on_tile(figures::Any figures, Bytes bytes, std::optional<TileId> tile) {
  const double share = ratio(bytes, fit().limit);
  // Memory is a problem as the tile fills up, or when one thing takes much of it.
  const double least_for_a_warning = tight() ? 0.02 : 0.25;
  return {.figures = std::move(figures),
          .at_stake = bytes,
          .share = share,
          .severity = share >= least_for_a_warning ? Observation::Severity::Warning
                                                   : Observation::Severity::Note,
          .tile = tile.value_or(fullest())};
}

bool Investigation::worth_noting(Bytes bytes) {
  return bytes >= 4096 && (bytes * 10 >= fit().fullest_bytes || bytes * 20 >= fit().limit);
}

void Investigation::cite(Observation& observation, const std::vector<LiveVariable>& variables) {
  for (const LiveVariable& variable : first_few(variables, Observation::most_cited))
    observation.cited.push_back({variable.name, variable.size, line_of(variable.unlowered)});
  if (variables.empty()) return;

  observation.source = line_of(variables.front().unlowered);
  observation.variable = variables.front().name;
  observation.lowered_variable = variables.front().variable_name;
  observation.place.variable = variables.front().variable;
}

}  // namespace tilescope::rules
