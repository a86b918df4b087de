#include <fmt/core.h>

#include <sstream>

#include "analysis/trace/ledger.hpp"
#include "analysis/trace/throughput.hpp"
#include "commands/scope_options.hpp"
#include "commands/sigmastar.hpp"
#include "core/ranges.hpp"
#include "core/table_of.hpp"
#include "present/charts/flames.hpp"
#include "present/documents/chrome_trace.hpp"
#include "present/facts/blocks.hpp"
#include "present/facts/trace_facts.hpp"
#include "present/insights/insights.hpp"
#include "present/sentences/timing.hpp"
#include "present/sentences/titles.hpp"
#include "present/tables/trace_tables.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::commands {
namespace {

/// A part of a trace.
struct FocusOptions {
  StepFilter filter;
  std::optional<std::uint32_t> ipu;

  void declare(OptionList& options, const char* about_ipu) {
    options.number("run", filter.run, "One run only");
    options.number("ipu", ipu, about_ipu);
    options.add({"cycles", "FROM:TO", "Only the steps that end after FROM, and by TO",
                 [this](const std::string& text) {
                   CycleRange range;
                   char colon = 0;
                   std::istringstream in(text);
                   if (!(in >> range.from >> colon >> range.to) || colon != ':' || !in.eof())
                     throw std::invalid_argument("two cycles, such as 1000:5000");
                   filter.range = range;
                 }});
  }
  /// Throws UsageError if the trace lacks the run or the IPU.
  [[nodiscard]] std::optional<IpuId> checked_ipu(const Trace& trace) const {
    if (filter.run) require_in_report("Run", *filter.run, trace.runs.size());
    if (!ipu) return std::nullopt;
    require_in_report("IPU", *ipu, trace.ipus);
    return IpuId{*ipu};
  }
};

struct TraceOptions {
  ChromeOptions chrome;
  FocusOptions focus;
  std::optional<std::uint32_t> step;

  void declare(OptionList& options) {
    chrome.declare(options);
    focus.declare(options, "Only the steps and transfers of this IPU");
    options.number("step", step, "The cycles of each tile in this step").excludes = {
        "run", "ipu", "cycles", "chrome"};
  }
};

std::string times_text(const Trace& trace, Cycles wall, Cycles device) {
  std::string text =
      fmt::format("Wall time {}; device time, without waits for the host, {}.\nCycles are {}.\n",
                  duration_text(trace, wall), duration_text(trace, device), timing_text(trace));
  if (trace.compute_timed_on_one_tile())
    text += fmt::format("The balance of compute is {}\n", unknown_balance);
  return text;
}

Json list_or_null(const std::vector<Cycles>& values) {
  return values.empty() ? Json() : Json(values);
}

/// Of some steps.
struct WorkFigures {
  /// Absent when the FLOPs are not known.
  Part<Throughput> throughput;
  Json host_transfers;

  [[nodiscard]] std::optional<double> flops_per_second() const {
    return throughput ? throughput->flops_per_second : std::nullopt;
  }
  [[nodiscard]] std::optional<double> share_of_fp16_peak() const {
    return throughput ? throughput->share_of_fp16_peak : std::nullopt;
  }
};

WorkFigures work_figures(const PoplarReport& report, const Timeline& timeline,
                         std::span<const ExecutedId> steps, Cycles device_cycles,
                         const Progress& progress) {
  WorkFigures figures{Part<Throughput>::from(
      [&] { return throughput_of(report, steps, device_cycles, progress); })};
  if (steps.empty()) return figures;
  const HostOverlap overlap = host_overlap(timeline, steps);
  figures.host_transfers = {{"cycles", overlap.transfer_cycles},
                            {"overlapped_cycles", overlap.overlapped_cycles},
                            {"overlap_gain_cycles", overlap.gain_cycles}};
  return figures;
}

Table run_data(const PoplarReport& report, const Timeline& timeline, const Progress& progress) {
  struct Row : Trace::Run, WorkFigures {
    Cycles wall_cycles = 0;
    Cycles device_cycles = 0;
    std::size_t number = 0;
  };
  std::vector<Row> rows;
  for (const CycleRange time : timeline.run_times()) {
    const Trace::Run& run = timeline.trace->runs[rows.size()];
    const Cycles device_cycles = timeline.waits.outside(time);
    rows.push_back(
        {run,
         work_figures(report, timeline, timeline.trace->step_ids(run), device_cycles, progress),
         time.length(), device_cycles, rows.size()});
  }
  return TableOf(std::move(rows))
      .add_data("name", Unit::Text, &Row::name)
      .add_data("first_step", Unit::Id, &Row::first)
      .add_data("steps", Unit::Count,
                [](const Row& row) { return row.end.value - row.first.value; })
      .add_data("cycles", Unit::Count, &Row::wall_cycles)
      .add_data("device_cycles", Unit::Count, &Row::device_cycles)
      .add_data("stored_cycles", Unit::Count, &Row::stored_cycles)
      .add_data("measured_clock_hz", Unit::Rate, &Row::measured_clock_hz)
      .add_data("start_cycles", Unit::List,
                [](const Row& row) { return nested_cell(list_or_null(row.start_cycles)); })
      .add_data("end_cycles", Unit::List,
                [](const Row& row) { return nested_cell(list_or_null(row.end_cycles)); })
      .add_data("elapsed_seconds", Unit::Rate, &Row::elapsed_seconds)
      .add_data("flops_per_second", Unit::Rate, &Row::flops_per_second)
      .add_data("share_of_fp16_peak", Unit::Fraction, &Row::share_of_fp16_peak)
      .add_data("host_transfers", Unit::List,
                [](const Row& row) { return nested_cell(row.host_transfers); })
      .add_data("run", Unit::Id, &Row::number)
      .table();
}

Json trace_fields(const Timeline& timeline) {
  const Trace& trace = *timeline.trace;
  Json absent = Json::array();
  for (const IpuId ipu : trace.absent_ipus) absent.push_back(ipu.value);
  return {{"cycles", trace.cycles},
          {"timing", timing_json(trace.timing())},
          {"device_cycles", trace.steps.empty() ? Json() : Json(timeline.device_cycles())},
          {"clock_hz", or_null(trace.clock_hz)},
          {"tiles", trace.profiled_ipus() * trace.tiles_per_ipu},
          {"compute_timed_on_one_tile", trace.compute_timed_on_one_tile()},
          {"has_tile_cycles", !trace.steps.empty() && trace.has_tile_cycles()},
          {"absent_ipus", absent}};
}

/// Adds the blocks of each name to the JSON. Returns their text.
std::string add_blocks(const Request& request, const PoplarReport& report, const Trace& trace,
                       Result& result) {
  Json& fields = result.fields;
  const Table names = block_group_table(report, group_blocks(trace), request.progress);
  fields["block_names"] = result.list(names);
  fields["first_block_start"] = trace.blocks.empty() ? Json() : Json(span_of_blocks(trace).from);
  fields["dropped_block_cycles"] = trace.blocks.empty() ? Json() : Json(dropped_cycles(trace));
  if (trace.blocks.empty()) return {};
  return "Lightweight profiling. " + printable(blocks_headline(trace)) + "\n" +
         facts_text(blocks_facts(trace)) + "\n" + to_text(names, {}, request.top);
}

Result one_step(const Trace& trace, ExecutedId id) {
  trace.require_steps();
  require_in_report("Step", id.value, trace.steps.size());
  return {.fields = {{"step", id.value}, {"timing", timing_json(trace.timing())}},
          .rows_key = "tiles",
          .rows = data_of(step_tile_table(trace, id)),
          .heading = fmt::format("Step {}, {}. Cycles are {}.\n", id.value,
                                 printable(with_short_names(trace.label(id))), timing_text(trace)),
          .rank_key = "cycles"};
}

Result poplar_trace(const Request& request, const PoplarReport& report,
                    const TraceOptions& options) {
  if (options.step) return one_step(*report.trace(request.progress), {*options.step});
  const ChromeOptions& chrome = options.chrome;
  const auto timeline = timeline_of(report, request.progress);
  const Trace& trace = *timeline->trace;
  const std::optional<IpuId> ipu = options.focus.checked_ipu(trace);
  std::vector<ExecutedId> listed = options.focus.filter.steps(*timeline);
  Result result{.fields = trace_fields(*timeline), .rows_key = "steps", .rank_key = "cycles"};
  result.fields["runs"] = result.list(run_data(report, *timeline, request.progress));
  const std::vector<ExecutedId> steps = trace.step_ids();
  const Table transfers = transfer_table(transfers_of_ipu(trace, listed, ipu), trace.clock_hz);
  result.fields["transfers"] = result.list(transfers);
  if (const std::optional<std::string> warning = elapsed_warning(*timeline))
    result.warnings.push_back(*warning);
  const WorkFigures work =
      work_figures(report, *timeline, steps, timeline->device_cycles(), request.progress);
  result.fields["flops_per_second"] = or_null(work.flops_per_second());
  result.fields["share_of_fp16_peak"] = or_null(work.share_of_fp16_peak());
  result.fields["host_transfers"] = work.host_transfers;
  result.fields["throughput_missing"] =
      work.throughput ? Json() : Json(work.throughput.absence().message());
  if (!chrome.path.empty()) {
    result.file = {chrome.path, [timeline, synthetic = report.synthetic()](std::ostream& out) {
                     write_chrome_trace(*timeline, synthetic, out);
                   }};
    result.heading_only = true;
  }
  const std::string blocks = add_blocks(request, report, trace, result);
  if (trace.steps.empty()) {
    result.heading = blocks;
    result.heading_only = true;
    result.fields["steps"] = result.list({});
    result.rows_key = "blocks";
    result.rows = data_of(block_table(timeline->trace));
    return result;
  }
  if (request.format == Format::Text) {
    std::vector<Fact> facts = elapsed_facts(*timeline, std::nullopt);
    append(facts, throughput_facts(report, steps, timeline->device_cycles(), request.progress));
    result.heading = times_text(trace, trace.cycles, timeline->device_cycles()) + facts_text(facts);
    if (trace.runs.size() > 1)
      result.heading += "\n" + to_text(run_table(*timeline), {}, request.top);
    if (transfers.row_count > 0) result.heading += "\n" + to_text(transfers, {}, request.top);
    if (!blocks.empty()) result.heading += "\n" + blocks;
  }
  if (result.heading_only && request.format == Format::Text) return result;
  if (request.format == Format::Json)
    result.fields["blocks"] = result.list(block_table(timeline->trace));
  if (ipu) std::erase_if(listed, [&](ExecutedId id) { return !has(active_ipus(trace, id), *ipu); });
  // The text has no room for the balance of threads, which takes another pass.
  Part<ThreadBalances> balances(ThreadBalances{});
  if (request.format != Format::Text) balances = report.thread_balances(request.progress);
  if (!balances) result.warnings.push_back(balances.absence().message());
  result.rows = rows_for(request, step_table(timeline, std::move(listed), balances),
                         {"run", "start", "ipus", "thread_balance"});
  return result;
}

Result trace(Request& request, const TraceOptions& options) {
  const Report report = request.report();
  protect_inputs_from(options.chrome.path);
  if (report.kind() == ReportKind::Poplar) return poplar_trace(request, report.poplar(), options);
  const FocusOptions& focus = options.focus;
  if (options.step || focus.ipu || focus.filter.run || focus.filter.range)
    throw UsageError("--run, --ipu, --cycles and --step are for Poplar's traces.");
  return layer_trace(request, report.sigmastar(), options.chrome);
}

struct LedgerOptions {
  GroupingOptions grouping;
  FocusOptions focus;

  void declare(OptionList& options) {
    grouping.declare(options);
    focus.declare(options, "One IPU's own account");
  }
};

Result ledger(Request& request, const LedgerOptions& options) {
  const PoplarReport report = request.poplar();
  const Trace& trace = *report.trace(request.progress);
  trace.require_steps();
  const std::optional<IpuId> ipu = options.focus.checked_ipu(trace);
  const auto timeline = timeline_of(report, request.progress);
  LedgerQuery query{std::nullopt, options.grouping.depth, options.grouping.pattern};
  if (const StepFilter& filter = options.focus.filter; filter.run || filter.range)
    query.steps = filter.steps(*timeline);
  const std::shared_ptr<const Ledger> ledger = ledger_of(report, ipu, query, request.progress);
  const Cycles device = ledger->device_cycles();
  Result result{.rows_key = "entries", .heading = times_text(trace, ledger->cycles, device) + "\n"};
  result.fields = {{"cycles", ledger->cycles},
                   {"device_cycles", device},
                   {"timing", timing_json(trace.timing())},
                   {"compute_timed_on_one_tile", trace.compute_timed_on_one_tile()},
                   {"has_tile_cycles", trace.has_tile_cycles()},
                   {"ipu", or_null(options.focus.ipu)}};
  if (const auto warning = elapsed_warning(*timeline)) result.warnings.push_back(*warning);
  if (ipu) result.heading.insert(0, Scope(*ipu).name() + ". ");
  for (const Cause cause : causes_in_order) {
    const Cycles cycles = ledger->by_cause.at(static_cast<std::size_t>(cause));
    result.fields["causes"][std::string(to_string(cause))] = cycles;
    result.heading += fmt::format("  {:26}{:>15}\n", title_of(cause), format_count(cycles));
  }
  result.more_tables["ipus"] = [&request, report, timeline, filter = options.focus.filter] {
    return ipu_cause_table(report, filter.steps(*timeline), request.progress);
  };
  result.more_tables["scopes"] = [&request, report, ipu, steps = query.steps] {
    return flame_table(flame_of(*ledger_of(report, ipu, {steps}, request.progress)), false);
  };
  result.rows = data_of(ledger_table(ledger, false));
  return result;
}

}  // namespace

Command trace_command() {
  return define({.name = "trace",
                 .description = "The steps that ran",
                 .lists_rows = true,
                 .reads_logs = true},
                trace);
}

Command ledger_command() {
  return define({.name = "ledger",
                 .description = "Where the cycles went, by cause and step",
                 .lists_rows = true},
                ledger);
}

}  // namespace tilescope::commands
