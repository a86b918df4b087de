// Where a run's cycles are lost.

#include <fmt/format.h>
#include <algorithm>
#include "present/insights/wording.hpp"
#include "present/shares.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/titles.hpp"

namespace tilescope::wording {
namespace {

const char* why_no_remedy(Cause cause) {
  switch (cause) {
    case Cause::Compute:
      return "This is the work itself.";
    case Cause::CodeCopy:
      return "Keeping that code on the tiles would take memory that they do not have.";
    case Cause::SlowerTiles:
      return "The remedy depends on which steps are uneven.";
    default:
      return "Tilescope does not know what these steps do. Find them in the program tree.";
  }
}

}  // namespace

void word(const figures::LedgerCause& figures, const Context& context, Finding& finding) {
  const Trace& trace = *context.report.trace();
  const Cause cause = figures.cause;
  finding.rule = "ledger_" + std::string(to_string(cause));
  finding.title = cause == Cause::Compute ? "The longest useful step" : title_of(cause);
  finding.advice = why_no_remedy(cause);
  if (cause == Cause::HostWait) {
    finding.message = fmt::format("{} takes {} of wall time: {}.", title_of(cause),
                                  percent(figures.cycles, figures.wall_cycles),
                                  duration_text(trace, figures.cycles));
    finding.evidence = {{"Wall time", duration_text(trace, figures.wall_cycles)},
                        {"Device time", duration_text(trace, figures.device_cycles)}};
    return;
  }
  const bool is_plural =
      cause == Cause::Rearrangement || cause == Cause::CodeCopy || cause == Cause::Other;
  finding.message = fmt::format(
      "{} {} {} of device time: {}.", title_of(cause), is_plural ? "take" : "takes",
      percent(figures.cycles, figures.device_cycles), duration_text(trace, figures.cycles));
  if (context.observation.cited.empty()) {
    finding.message += " Which steps cause it is not known. " + missing_tile_cycles().message();
    return;
  }
  const Observation::Citation& most = context.observation.cited.front();
  finding.message +=
      fmt::format(" The most, {}, goes to {}.", format_count(most.amount, "cycle"), most.name);
}

void word(const figures::IdleStages& figures, const Context& /*context*/, Finding& finding) {
  constexpr std::size_t most_listed = 16;
  finding.rule = "idle_stages";
  finding.title = "Pipeline stages are unbalanced";
  finding.advice = "No other split of these layers that fits would be faster.";
  finding.message = fmt::format(
      "IPU {} works for {}, only {} of IPU {}'s {}, and idles meanwhile. Equal stages would each "
      "work {} less than the longest.",
      figures.idlest.ipu.value, format_count(figures.idlest.cycles, "cycle"),
      percent(figures.idlest.cycles, figures.busiest.cycles), figures.busiest.ipu.value,
      format_count(figures.busiest.cycles), format_count(finding.at_stake, "cycle"));
  for (const auto& [ipu, cycles] :
       std::span(figures.measured).first(std::min(figures.measured.size(), most_listed)))
    finding.evidence.push_back({Scope(ipu).name(), "works for " +
                                                       percent(cycles, figures.device_cycles) +
                                                       " of device time, on its average tile"});
}

}  // namespace tilescope::wording
