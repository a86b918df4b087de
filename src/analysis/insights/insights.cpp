#include <algorithm>

#include "analysis/insights/rules.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

using Severity = Finding::Severity;

struct Rule {
  rules::Findings (*apply)(rules::Investigation&);
  Depth depth;
};

constexpr auto poplar_rules = std::to_array<Rule>({{rules::fit, Depth::Quick},
                                                   {rules::gaps, Depth::Quick},
                                                   {rules::uneven_mapping, Depth::Complete},
                                                   {rules::always_live, Depth::Quick},
                                                   {rules::rearrangements, Depth::Quick},
                                                   {rules::messages, Depth::Quick},
                                                   {rules::vertex_state, Depth::Complete},
                                                   {rules::vertex_code, Depth::Complete},
                                                   {rules::exchange_code, Depth::Complete},
                                                   {rules::profiling, Depth::Complete},
                                                   {rules::ledger, Depth::Complete},
                                                   {rules::idle_stages, Depth::Complete}});
constexpr auto log_rules = std::to_array<Rule>({{rules::transfer_bound_layers, Depth::Quick}});

}  // namespace

std::string_view to_string(Severity severity) {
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
  return findings.empty() || findings.front().severity == Severity::Note;
}

std::string Insights::verdict() const {
  if (healthy()) return complete ? "Healthy" : "Nothing so far";
  if (findings.front().severity == Severity::Critical) return "Does not fit";
  return format_count(std::ranges::count(findings, Severity::Warning, &Finding::severity),
                      "thing") +
         " to look at";
}

Insights find_insights(const Report& report, Depth depth, const Progress& progress) {
  rules::Investigation known(report, depth, progress);
  Insights insights;
  std::optional<Absence> first_absence;
  bool applied = false;
  // Without a profile, nothing is quick, and nothing is slow.
  const bool quick = depth == Depth::Quick && report.target();
  insights.complete = !quick;
  const ForEachKind<std::span<const Rule>> rule_sets{poplar_rules, log_rules};
  for (const Rule& rule : rule_sets[report.kind()]) {
    if (quick && rule.depth != Depth::Quick) continue;
    const auto found = Part<rules::Findings>::from([&] { return rule.apply(known); });
    if (found) {
      insights.findings.insert(insights.findings.end(), found->begin(), found->end());
      applied = true;
    } else if (std::ranges::count(insights.unchecked, found.absence().message()) == 0) {
      insights.unchecked.push_back(found.absence().message());
      if (!first_absence || (found.absence().kind == Absence::Kind::Unreadable &&
                             first_absence->kind != Absence::Kind::Unreadable))
        first_absence = found.absence();
    }
  }
  if (!applied) throw Unavailable(first_absence.value_or(Absence()));
  std::ranges::stable_sort(insights.findings, {}, [](const Finding& finding) {
    return std::pair(finding.severity, -finding.share);
  });
  return insights;
}

}  // namespace tilescope
