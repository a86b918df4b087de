// Where a run's cycles are lost.

#include <fmt/format.h>
#include <algorithm>
#include "present/insights/wording.hpp"
#include "present/shares.hpp"
#include "tilescope/analysis/layers/layers.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/titles.hpp"

namespace tilescope::wording {
namespace {

/// Indexed by Cause.
constexpr std::array<const char*, cause_count> advice_by_cause{
    "This is the work itself. Half-precision partials (partialsType) and a higher "
    "availableMemoryProportion speed up matrix multiplications and convolutions.",
    "The tensors are not laid out as their operations need. Make each with its operation's own "
    "function, such as poplin::createMatMulInputLHS, and avoid transposes and slices between "
    "operations.",
    "Map tensors onto the tiles that use them, by making them with the operation's own function, "
    "such as poplin::createMatMulInputLHS. A higher availableMemoryProportion needs fewer "
    "exchanges.",
    "Split the model where its activations are smallest (poptorch.BeginBlock), and accumulate more "
    "gradients between weight updates (Training.gradientAccumulation).",
    "Send less: half-precision or 8-bit inputs, and only the outputs that you use.",
    "Give the device more to do in each call (deviceIterations, or program::Repeat), and prepare "
    "data ahead (poptorch.DataLoaderMode.Async). Profiling itself also waits for the host.",
    "The step's work is uneven, so the other tiles wait. Spread its tensors over more tiles "
    "(poputil::mapTensorLinearly), or give it more work at once with a larger micro-batch.",
    "Each sync has a fixed cost. Merge small steps, or give each more work with a larger "
    "micro-batch.",
    "One IPU waits while another works. Balance the pipeline's stages (poptorch.BeginBlock), and "
    "accumulate more gradients (Training.gradientAccumulation), so that filling and draining count "
    "for less.",
    "Code is copied onto the tiles while the program runs. If memory allows, keep it there.",
    "Tilescope does not know what these steps do. Find them in the program tree."};

}  // namespace

void word(const figures::LedgerCause& figures, const Context& context, Finding& finding) {
  const Trace& trace = *context.report.trace();
  const Cause cause = figures.cause;
  finding.rule = "ledger_" + std::string(to_string(cause));
  finding.title = cause == Cause::Compute ? "The longest useful step" : title_of(cause);
  finding.advice = advice_by_cause.at(static_cast<std::size_t>(cause));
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
  finding.advice = "Move layers from the busiest stage to the idlest (poptorch.BeginBlock).";
}

void word(const figures::TransferBoundLayers& figures, const Context& context, Finding& finding) {
  const Layers layers = load_layers(context.report);
  const LayerLog& log = *layers.log;
  finding.rule = "transfer_bound_layers";
  finding.title = "Layers are bound by transfers";
  finding.message = fmt::format(
      "Loading or storing bounds {}, which take {} of the time: {}. Overlapping their transfers "
      "with compute could save at most {}.",
      format_count(std::ssize(figures.layers), "layer"),
      percent(finding.at_stake, figures.all_cycles), duration_text(log, finding.at_stake),
      duration_text(log, figures.overlap_gain));
  for (const LayerId id :
       std::span(figures.layers).first(std::min(figures.layers.size(), Observation::most_cited))) {
    const Layer& layer = log.layers[id.value];
    finding.evidence.push_back(
        {format_count(layer.cycles, "cycle"),
         fmt::format("{}, {} for {}", layers.name_of(layer), bound_name(layer),
                     display_text(unit_share(layer, *bounding_unit(layer)), Unit::Fraction))});
  }
  finding.advice =
      "Move less data: smaller inputs, and fewer transposes, concatenations and slices. SigmaStar "
      "advises a channel count that is a multiple of 16 for those operators.";
}

}  // namespace tilescope::wording
