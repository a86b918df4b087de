#include "present/insights/insights.hpp"

#include <algorithm>

#include "analysis/attribution/sources.hpp"
#include "core/ranges.hpp"
#include "present/insights/wording.hpp"
#include "present/sentences/what_if.hpp"
#include "present/tables/columns.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

std::string basis_of(const Observation& observation) {
  if (observation.stake == Observation::Stake::RunCycles) return "over all runs";
  if (observation.stake != Observation::Stake::TileBytes) return "in an inference";
  const auto* profiling = std::get_if<figures::Profiling>(&observation.figures);
  const TileId tile = profiling != nullptr ? profiling->tile : observation.tile.value_or(TileId());
  return "on tile " + std::to_string(tile.value);
}

Finding in_words(const Report& report, const Observations& all, const Observation& observation) {
  Finding finding{observation};
  finding.basis = basis_of(observation);
  std::visit(
      [&](const auto& figures) {
        wording::word(figures, {report, observation, all.run, all.complete}, finding);
      },
      observation.figures);
  wording::list_cited(observation, finding);
  std::optional<double> clock_hz;
  if (report.target()) clock_hz = report.target()->clock_hz;
  for (const Remedy& remedy : observation.remedies)
    finding.worded_remedies.push_back(wording::word(remedy, all.setup, clock_hz));
  if (!finding.remedies.empty()) finding.advice = finding.worded_remedies.front().text();
  finding.message = with_short_names(finding.message);
  if (observation.tradeoff) finding.message += " " + wording::word(*observation.tradeoff, clock_hz);
  return finding;
}

}  // namespace

std::string wording::Context::why_no_remedy() const {
  if (!is_complete) return "Remedies are tried in the complete check, which reads every variable.";
  if (const Part<VariableTotals> totals = report.poplar().variable_totals(); !totals)
    return "No remedy could be tried. " + totals.absence().message();
  return "No remedy for this would lower the highest live peak of any tile.";
}

void wording::list_cited(const Observation& observation, Finding& finding) {
  const char* unit = observation.stake == Observation::Stake::TileBytes ? "byte" : "cycle";
  for (const Observation::Citation& cited : observation.cited) {
    std::string text = or_unnamed(cited.name);
    if (cited.source) text += ", " + short_text(*cited.source);
    finding.evidence.push_back({format_count(cited.amount, unit), text});
  }
}

std::string_view to_string(Finding::Severity severity) {
  constexpr std::array<std::string_view, 3> names{"critical", "warning", "note"};
  return names.at(static_cast<std::size_t>(severity));
}

std::string_view unit_of(Finding::Stake stake) {
  constexpr std::array<std::string_view, 4> units{"bytes", "cycles", "bytes", "macs"};
  return units.at(static_cast<std::size_t>(stake));
}

std::string Finding::stake_text() const {
  if (at_stake == 0) return {};
  if (stake == Stake::Macs) return format_rounded(at_stake) + " MACs";
  return stake == Stake::RunCycles ? format_duration(at_stake, std::nullopt)
                                   : format_bytes(at_stake);
}

std::vector<Fact> Finding::facts() const {
  std::vector<Fact> all = evidence;
  for (Fact& fact : all) fact.text = with_short_names(fact.text);
  if (source) all.push_back({"Source", source->file + ":" + std::to_string(source->line)});
  if (remedies.empty()) all.push_back({"Advice", advice});
  for (std::size_t index = 0; index < remedies.size(); ++index) {
    const Advice& remedy = worded_remedies[index];
    all.push_back({"Remedy " + std::to_string(index + 1), remedy.action});
    for (const std::string& line : remedy.lines) all.push_back({"", line});
    if (!remedy.gain.empty()) all.push_back({"  Gain", remedy.gain});
    if (!remedy.cost.empty()) all.push_back({"  Cost", remedy.cost});
    if (!remedy.changes.empty()) all.push_back({"  What-if", command_line_of(remedy.changes)});
  }
  return all;
}

std::optional<bool> Insights::healthy() const {
  if (!findings.empty() && findings.front().severity != Finding::Severity::Note) return false;
  return is_partly_unreadable || has_only_shares ? std::nullopt : std::optional(true);
}

std::string Insights::verdict() const {
  if (has_only_shares) return "Not known from shares alone";
  if (!healthy().has_value()) return "Not known, since a part cannot be read";
  if (healthy() == true) return complete ? "Healthy" : "Nothing so far";
  if (findings.front().severity == Finding::Severity::Critical) return "Does not fit";
  return format_count(std::ranges::count(findings, Finding::Severity::Warning, &Finding::severity),
                      "thing") +
         " to look at";
}

Insights find_insights(const Report& report, Depth depth, const Progress& progress) {
  const Observations observations = observe(report, depth, progress);
  Insights insights{.complete = observations.complete,
                    .has_only_shares = report.files().is_share_table};
  for (const Observation& observation : observations.found)
    insights.findings.push_back(in_words(report, observations, observation));
  for (const Absence& absence : observations.unchecked)
    insights.unchecked.push_back(absence.message());
  insights.is_partly_unreadable =
      has(observations.unchecked, Absence::Kind::Unreadable, &Absence::kind) ||
      (report.files().find(FileKind::Profile) != nullptr && !report.tile_memory(progress));
  return insights;
}

}  // namespace tilescope
