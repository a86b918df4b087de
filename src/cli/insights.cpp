#include "tilescope/present/insights.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "tilescope/analysis/what_if/what_if.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/document.hpp"
#include "tilescope/present/insight_tables.hpp"
#include "tilescope/storage/atomic_file.hpp"

namespace tilescope::cli {

Result insights(const Request& request) {
  const Insights found = find_insights(
      request.report, request.options.quick ? Depth::Quick : Depth::Complete, request.progress);
  Result result{.fields = {{"healthy", found.healthy()}, {"complete", found.complete}},
                .heading = found.verdict() + ".\n",
                .heading_only = true};
  for (const std::string& reason : found.unchecked)
    result.warnings.push_back("Some rules were not applied. " + reason);
  const Table table = finding_table(found.findings);
  result.rows = data_of(table);
  Json& listed = result.fields["findings"] = to_json(table);
  for (std::size_t i = 0; i < found.findings.size(); ++i) {
    const Finding& finding = found.findings[i];
    listed[i]["evidence"] = to_json(evidence_table(finding));
    result.heading +=
        fmt::format("\n{}. {} ({}{})\n  {}\n{}", i + 1, finding.title, to_string(finding.severity),
                    finding.at_stake > 0 ? ", " + finding.stake_text() : "",
                    printable(finding.message), facts_text(finding.facts()));
  }
  return result;
}

Result what_if(const Request& request) {
  std::vector<Change> changes = request.options.changes;
  if (changes.empty())
    throw UsageError("Give a change: --halve, --remove or --spread, with a variable's name.");
  for (Change& change : changes) change.is_regex = request.options.regex;
  WhatIf outcome;
  try {
    outcome = tilescope::what_if(request.report, changes, request.progress);
  } catch (const std::invalid_argument& error) {
    throw UsageError(printable(error.what()));
  }
  const Table variables = changed_variable_table(outcome);
  Result result{
      .rows_key = "tiles",
      .rows = data_of(what_if_table(outcome)),
      .heading = fmt::format("{}. {}\n\n{}", outcome.verdict_text(), outcome.explanation(),
                             to_text(data_of(variables), {}, request.options.top)),
      .rank_key = "new_live_peak"};
  result.fields = {{"can_fit", outcome.verdict() != WhatIf::Verdict::CannotFit},
                   {"fits_with_todays_gaps", outcome.verdict() == WhatIf::Verdict::LikelyFits},
                   {"lower_bound", true},
                   {"bytes_per_tile", outcome.limit},
                   {"worst_tile", outcome.worst_before.value},
                   {"live_peak", outcome.tiles[outcome.worst_before.value].peak_before},
                   {"new_worst_tile", outcome.worst_after.value},
                   {"new_live_peak", outcome.tiles[outcome.worst_after.value].peak_after},
                   {"variables", to_json(variables)}};
  return result;
}

Result html(const Request& request) {
  const Document document = analysis_document(request.report, request.progress);
  write_atomically(request.options.output_path,
                   [&](std::ostream& out) { write_html(document, out); });
  return written(request.options.output_path);
}

}  // namespace tilescope::cli
