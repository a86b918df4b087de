#include "tilescope/present/insights.hpp"

#include <algorithm>
#include "present/insights/wording.hpp"
#include "present/tables/columns.hpp"
#include "tilescope/analysis/attribution/sources.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

Finding in_words(const Report& report, const Observation& observation) {
  Finding finding{.stake = observation.stake,
                  .at_stake = observation.at_stake,
                  .share = observation.share,
                  .severity = observation.severity,
                  .tile = observation.tile,
                  .source = observation.source,
                  .variable = observation.variable,
                  .lowered_variable = observation.lowered_variable,
                  .place = observation.place};
  std::visit(
      [&](const auto& figures) {
        wording::word(figures, {report, observation}, finding);
      },
      observation.figures);
  wording::list_cited(observation, finding);
  return finding;
}

}  // namespace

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

std::string Finding::stake_text() const {
  if (at_stake == 0) return {};
  return stake == Stake::TileBytes ? format_bytes(at_stake) : format_count(at_stake, "cycle");
}

std::vector<Fact> Finding::facts() const {
  std::vector<Fact> all = evidence;
  if (source) all.push_back({"Source", source->file + ":" + std::to_string(source->line)});
  all.push_back({"Advice", advice});
  return all;
}

bool Insights::healthy() const {
  return findings.empty() || findings.front().severity == Finding::Severity::Note;
}

std::string Insights::verdict() const {
  if (healthy()) return complete ? "Healthy" : "Nothing so far";
  if (findings.front().severity == Finding::Severity::Critical) return "Does not fit";
  return format_count(std::ranges::count(findings, Finding::Severity::Warning, &Finding::severity),
                      "thing") +
         " to look at";
}

Insights find_insights(const Report& report, Depth depth, const Progress& progress) {
  const Observations observations = observe(report, depth, progress);
  Insights insights{.complete = observations.complete};
  for (const Observation& observation : observations.found)
    insights.findings.push_back(in_words(report, observation));
  for (const Absence& absence : observations.unchecked)
    insights.unchecked.push_back(absence.message());
  return insights;
}

}  // namespace tilescope
