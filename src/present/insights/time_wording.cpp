// Where a run's cycles are lost.

#include <fmt/format.h>

#include "core/ranges.hpp"
#include "present/insights/wording.hpp"
#include "present/sentences/timing.hpp"
#include "present/sentences/titles.hpp"
#include "present/shares.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::wording {
namespace {

const char* why_no_remedy(const figures::LedgerCause& figures) {
  if (figures.cause == Cause::Rearrangement && figures.is_mostly_in_library())
    return "Convolutions and matrix multiplications make these copies themselves, to get the "
           "layout that their plan needs. No transpose of yours causes them.";
  switch (figures.cause) {
    case Cause::GlobalExchange:
    case Cause::RemoteTransfer:
    case Cause::IdleIpus:
      return "No setting of this framework is known to lessen it here.";
    case Cause::Compute:
      return "This is the work itself.";
    case Cause::CodeCopy:
      return "Keeping that code on the tiles would take memory that they do not have.";
    case Cause::Profiling:
      return "A build without profiling has none of this.";
    case Cause::SlowerTiles:
      return "The remedy depends on which steps are uneven. Within a convolution, its planner has "
             "chosen the tiles.";
    default:
      return "Tilescope does not know what these steps do. Find them in the program tree.";
  }
}

}  // namespace

void word(const figures::LedgerCause& figures, const Context& context, Finding& finding) {
  const RunClock& run = context.run;
  const Cause cause = figures.cause;
  finding.rule = "ledger_" + std::string(to_string(cause));
  finding.title = cause == Cause::Compute ? "The longest useful step" : title_of(cause);
  finding.advice = why_no_remedy(figures);
  if (cause == Cause::HostWait) {
    finding.message =
        fmt::format("{} takes {} of {} wall time: {}. The runs' elapsed time bears that out.",
                    title_of(cause), percent(figures.cycles, figures.wall_cycles),
                    to_string(run.timing), format_duration(figures.cycles, run.clock_hz));
    finding.evidence = {{"Wall time", format_cycles(figures.wall_cycles, run.clock_hz)},
                        {"Device time", format_cycles(figures.device_cycles, run.clock_hz)}};
    return;
  }
  const bool is_plural =
      cause == Cause::Rearrangement || cause == Cause::CodeCopy || cause == Cause::Other;
  finding.message =
      fmt::format("{} {} {} of {} device time: {}.", title_of(cause), is_plural ? "take" : "takes",
                  percent(figures.cycles, figures.device_cycles), to_string(run.timing),
                  format_duration(figures.cycles, run.clock_hz));
  if (cause == Cause::RemoteTransfer)
    finding.message +=
        " This is the cost of what is kept off the chip, such as the optimiser's state.";
  if (figures.replica_cycles > 0)
    finding.message +=
        fmt::format(" {} of it goes between replicas, to reduce or gather what they share.",
                    percent(figures.replica_cycles, figures.cycles));
  if (!figures.operation_type.empty())
    finding.message +=
        fmt::format(" {} of it is in operations of the type {}.",
                    percent(figures.type_cycles, figures.cycles), figures.operation_type);
  if (context.observation.cited.empty()) {
    finding.message += " Which steps cause it is not known. " + missing_tile_cycles().message();
    return;
  }
  const Observation::Citation& most = context.observation.cited.front();
  finding.message += fmt::format(" The most of any step, {}, goes to {}.",
                                 format_duration(most.amount, run.clock_hz), most.name);
}

void word(const figures::SampledHostWaits& figures, const Context& context, Finding& finding) {
  const RunClock& run = context.run;
  finding.rule = "ledger_" + std::string(to_string(Cause::HostWait));
  finding.title = "Waiting for the host, unconfirmed";
  finding.basis = "in one wait";
  finding.message = fmt::format("The longest wait for the host takes {}.",
                                format_duration(figures.longest_cycles, run.clock_hz));
  if (run.has_estimated_host_waits) {
    finding.message += " That is an estimate.";
  } else if (figures.repeats > 1) {
    finding.message +=
        fmt::format(" That is one sample, which the replay counts {} times.", figures.repeats);
  } else {
    finding.message += " That is one sample.";
  }
  finding.message += figures.elapsed ? " The runs' elapsed time does not agree with the trace"
                                     : " The report has no elapsed time to check the trace against";
  finding.message += ", so what waiting really costs is not known, and it is not ranked.";
  finding.evidence = {
      {"Waits in the trace",
       fmt::format("{} of its wall time", percent(figures.cycles, figures.wall_cycles))}};
  if (figures.elapsed)
    finding.evidence.push_back({"Elapsed", elapsed_text(*figures.elapsed, run.timing)});
}

void word(const figures::IdleStages& figures, const Context& context, Finding& finding) {
  constexpr std::size_t most_listed = 16;
  const RunClock& run = context.run;
  finding.rule = "idle_stages";
  finding.title = "Pipeline stages are unbalanced";
  finding.advice = "No other split of these layers that fits would be faster.";
  finding.message = fmt::format(
      "IPU {} works for {}, only {} of IPU {}'s {}, and idles meanwhile. Equal stages would each "
      "work {} less than the longest. Cycles are {}.",
      figures.idlest.ipu.value, format_duration(figures.idlest.cycles, run.clock_hz),
      percent(figures.idlest.cycles, figures.busiest.cycles), figures.busiest.ipu.value,
      format_duration(figures.busiest.cycles, run.clock_hz),
      format_duration(finding.at_stake, run.clock_hz), to_string(run.timing));
  for (const auto& [ipu, cycles] : first_few(figures.profiled, most_listed))
    finding.evidence.push_back({Scope(ipu).name(), "works for " +
                                                       percent(cycles, figures.device_cycles) +
                                                       " of device time, on its average tile"});
}

void word(const figures::CostliestType& figures, const Context& context, Finding& finding) {
  const RunClock& run = context.run;
  finding.rule = "operation_type";
  finding.title = "The costliest type of operation";
  finding.advice =
      "This is mostly the work itself. Fewer or smaller operations of this type would gain the "
      "most.";
  const Cycles all = total_of(figures.by_cause);
  finding.message =
      fmt::format("Operations of the type {} take {} of {} {}: {}.", figures.type,
                  percent(all, figures.whole), to_string(run.timing),
                  figures.is_of_device_time ? "device time" : "cycles, summed over the IPUs",
                  format_duration(all, run.clock_hz));
  for (const Cause cause : causes_in_order) {
    if (const Cycles cycles = figures.by_cause.at(static_cast<std::size_t>(cause)); cycles > 0)
      finding.evidence.push_back({format_count(cycles, "cycle"), std::string(title_of(cause))});
  }
}

}  // namespace tilescope::wording
