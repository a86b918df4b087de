// Where a run's cycles are lost.

#include <fmt/core.h>

#include <algorithm>

#include "analysis/insights/rules.hpp"
#include "tilescope/analysis/layers/layers.hpp"
#include "tilescope/analysis/trace/trace_pictures.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::rules {
namespace {

constexpr std::size_t most_cited = 5;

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

std::optional<Finding> of_cause(Investigation& known, const Trace& trace, const Ledger& ledger,
                                Cause cause) {
  const Cycles cycles = ledger.by_cause.at(static_cast<std::size_t>(cause));
  const Cycles whole = cause == Cause::HostWait ? ledger.cycles : ledger.device_cycles();
  const auto top = std::ranges::find(ledger.entries, cause, &Ledger::Entry::cause);
  if (top == ledger.entries.end() || cycles * 20 < whole) return std::nullopt;
  const bool useful = cause == Cause::Compute;
  Finding finding =
      of_cycles("ledger", useful ? "The longest useful step" : std::string(title_of(cause)),
                useful ? top->cycles : cycles, whole);
  finding.rule += "_" + std::string(to_string(cause));
  if (useful) finding.severity = Finding::Severity::Note;
  const bool is_plural =
      cause == Cause::Rearrangement || cause == Cause::CodeCopy || cause == Cause::Other;
  finding.message =
      fmt::format("{} {} {} of {} time: {}.", title_of(cause), is_plural ? "take" : "takes",
                  percent(cycles, whole), cause == Cause::HostWait ? "wall" : "device",
                  duration_text(trace, cycles));
  finding.advice = advice_by_cause.at(static_cast<std::size_t>(cause));
  finding.place = {.kind = Finding::Place::Kind::Trace, .executed = top->worst};
  if (cause == Cause::HostWait) {
    finding.evidence = {{"Wall time", duration_text(trace, ledger.cycles)},
                        {"Device time", duration_text(trace, ledger.device_cycles())}};
    return finding;
  }
  if (cause == Cause::SlowerTiles && !trace.has_tile_cycles()) {
    finding.message += " Which steps cause it is not known. " + missing_tile_cycles().message();
    return finding;
  }
  finding.message +=
      fmt::format(" The most, {}, goes to {}.", format_count(top->cycles, "cycle"), top->name);
  for (auto entry = top; entry != ledger.entries.end() && finding.evidence.size() < most_cited;
       ++entry) {
    if (entry->cause == cause)
      finding.evidence.push_back({format_count(entry->cycles, "cycle"), entry->name});
  }
  finding.source = known.line_of(top->worst);
  if (cause == Cause::SlowerTiles) {
    const std::vector<Cycles> by_tile =
        step_cycles_by_tile(trace, top->worst).series.front().values;
    finding.tile =
        TileId{static_cast<std::uint32_t>(std::ranges::max_element(by_tile) - by_tile.begin())};
  }
  return finding;
}

}  // namespace

Findings ledger(Investigation& known) {
  const Trace& trace = *known.report.trace(known.progress);
  const Ledger ledger = make_ledger(trace, *charges_of(known.report, known.progress), {});
  Findings findings;
  for (std::size_t cause = 0; cause < cause_count; ++cause) {
    if (std::optional<Finding> finding = of_cause(known, trace, ledger, static_cast<Cause>(cause)))
      findings.push_back(std::move(*finding));
  }
  return findings;
}

Findings idle_stages(Investigation& known) {
  const Trace& trace = *known.report.trace(known.progress);
  std::vector<Cycles> work(trace.ipus);
  std::vector<std::pair<Cycles, ExecutedId>> longest_waits(trace.ipus);
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    for (const Trace::Slice& slice : trace.slices_of(id)) {
      const Cycles sum = trace.lists[slice.cycles].header().sum;
      if (!is_sync(trace.steps[id.value].kind)) work[slice.ipu.value] += sum;
      if (trace.steps[id.value].kind == StepKind::ExternalSync)
        longest_waits[slice.ipu.value] = std::max(longest_waits[slice.ipu.value], {sum, id});
    }
  }
  std::vector<IpuId> measured;
  Cycles total = 0;
  for (IpuId ipu; ipu.value < trace.ipus; ++ipu.value) {
    work[ipu.value] /= trace.tiles_per_ipu;
    total += work[ipu.value];
    if (trace.is_measured(ipu)) measured.push_back(ipu);
  }
  const auto [idlest, busiest] =
      std::ranges::minmax(measured, {}, [&](IpuId ipu) { return work[ipu.value]; });
  const Cycles least = work[idlest.value];
  const Cycles most = work[busiest.value];
  if (least * 4 >= most * 3) return {};
  const Cycles device = timeline_of(known.report, known.progress)->device_cycles();
  Finding finding = of_cycles("idle_stages", "Pipeline stages are unbalanced",
                              most - (total / std::ssize(measured)), device);
  finding.message = fmt::format(
      "IPU {} works for {}, only {} of IPU {}'s {}, and idles meanwhile. Equal stages would each "
      "work {} less than the longest.",
      idlest.value, format_count(least, "cycle"), percent(least, most), busiest.value,
      format_count(most), format_count(finding.at_stake, "cycle"));
  for (const IpuId ipu : std::span(measured).first(std::min<std::size_t>(measured.size(), 16)))
    finding.evidence.push_back({Scope(ipu).name(), "works for " + percent(work[ipu.value], device) +
                                                       " of device time, on its average tile"});
  finding.advice = "Move layers from the busiest stage to the idlest (poptorch.BeginBlock).";
  finding.place = {.kind = Finding::Place::Kind::Trace,
                   .executed = longest_waits[idlest.value].second};
  return {finding};
}

Findings transfer_bound_layers(Investigation& known) {
  const Layers layers = load_layers(known.report, known.progress);
  const LayerLog& log = *layers.log;
  if (log.layers.empty())
    throw_not_captured(known.report.files().anchor.display_path(), "has no whole layer");
  std::vector<const Layer*> bound;
  Cycles whole = 0;
  Cycles cycles = 0;
  Cycles gain = 0;
  for (const Layer& layer : log.layers) {
    whole += layer.cycles;
    if (bounding_unit(layer) < EngineKind::DmaLoad) continue;
    bound.push_back(&layer);
    cycles += layer.cycles;
    gain += layer.overlap_gain;
  }
  if (bound.empty() || cycles * 20 < whole) return {};
  std::ranges::stable_sort(bound, std::greater(), &Layer::cycles);
  Finding finding =
      of_cycles("transfer_bound_layers", "Layers are bound by transfers", cycles, whole);
  finding.message = fmt::format(
      "Loading or storing bounds {}, which take {} of the time: {}. Overlapping their transfers "
      "with compute could save at most {}.",
      format_count(std::ssize(bound), "layer"), percent(cycles, whole), duration_text(log, cycles),
      duration_text(log, gain));
  for (const Layer* layer : std::span(bound).first(std::min(bound.size(), most_cited)))
    finding.evidence.push_back(
        {format_count(layer->cycles, "cycle"),
         fmt::format("{}, {} for {}", layers.name_of(*layer), bound_name(*layer),
                     display_text(unit_share(*layer, *bounding_unit(*layer)), Unit::Fraction))});
  finding.advice =
      "Move less data: smaller inputs, and fewer transposes, concatenations and slices. SigmaStar "
      "advises a channel count that is a multiple of 16 for those operators.";
  finding.place = {.kind = Finding::Place::Kind::Layers,
                   .layer = LayerId{static_cast<std::uint32_t>(bound.front() - log.layers.data())}};
  return {finding};
}

}  // namespace tilescope::rules
