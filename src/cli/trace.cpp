#include <fmt/core.h>

#include "cli/commands.hpp"
#include "tilescope/analysis/chrome_trace.hpp"
#include "tilescope/analysis/ledger.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/storage/atomic_file.hpp"

namespace tilescope::cli {
namespace {

std::string times_text(const Trace& trace, Cycles wall, Cycles device) {
  return fmt::format("Wall time {}; device time, without waits for the host, {}.\n",
                     duration_text(trace, wall), duration_text(trace, device)) +
         (trace.compute_timed_on_one_tile
              ? fmt::format("The balance of compute is {}\n", unmeasured_balance)
              : "");
}

}  // namespace

Result trace(const Request& request) {
  if (request.report.files().is_layer_log()) return layer_trace(request);
  const auto timeline = std::make_shared<const Timeline>(
      make_timeline(request.report.trace(request.progress), request.progress));
  const Trace& trace = *timeline->trace;
  Result result{.rows_key = "steps",
                .heading = times_text(trace, trace.cycles, timeline->device_cycles()),
                .rank_column = 3};
  result.fields = {{"cycles", trace.cycles},
                   {"device_cycles", timeline->device_cycles()},
                   {"clock_hz", or_null(trace.clock_hz)},
                   {"tiles", trace.tiles()},
                   {"compute_timed_on_one_tile", trace.compute_timed_on_one_tile},
                   {"runs", Json::array()}};
  for (const Trace::Run& run : trace.runs)
    result.fields["runs"].push_back({{"name", run.name},
                                     {"first_step", run.first.value},
                                     {"steps", run.end.value - run.first.value}});
  if (!request.options.chrome_path.empty()) {
    write_atomically(request.options.chrome_path, [&](std::ostream& out) {
      write_chrome_trace(*timeline, request.report.synthetic(), out);
    });
    result.heading_only = true;
    if (request.format == Format::Text) return result;
  }
  std::vector<ExecutedId> ids;
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) ids.push_back(id);
  const auto figure = [&trace](auto member) {
    return [&trace, member](ExecutedId id) { return std::invoke(member, step_figures(trace, id)); };
  };
  result.rows =
      TableOf(std::move(ids))
          .add("step", Unit::Id, std::identity())
          .add("type", Unit::Text,
               [&trace](ExecutedId id) { return trace.strings[trace.steps[id.value].type]; })
          .add("name", Unit::Text, [&trace](ExecutedId id) { return trace.label(id); })
          .add("cycles", Unit::Count, figure(&StepFigures::cycles))
          .add("active_tiles", Unit::Count, figure(&StepFigures::active_tiles))
          .add("tile_balance", Unit::Fraction, figure(&StepFigures::tile_balance))
          .add("active_tile_balance", Unit::Fraction, figure(&StepFigures::active_tile_balance))
          .add("end", Unit::Count, [timeline](ExecutedId id) { return timeline->time_of(id).to; })
          .table();
  return result;
}

Result ledger(const Request& request) {
  const Timeline timeline = make_timeline(request.report.trace(request.progress), request.progress);
  const Trace& trace = *timeline.trace;
  const Options& options = request.options;
  LedgerQuery query{std::nullopt, options.group_depth, options.group_pattern};
  if (options.run && *options.run >= trace.runs.size())
    throw UsageError(fmt::format("Run {} is not in this report, which has {}, counted from 0.",
                                 *options.run, trace.runs.size()));
  if (options.run) query.steps = {trace.runs[*options.run].first, trace.runs[*options.run].end};
  Ledger ledger;
  try {
    ledger = make_ledger(trace, charge_cycles(timeline, request.progress), query);
  } catch (const std::invalid_argument& error) {
    throw UsageError(printable(error.what()));
  }
  const Cycles device = ledger.device_cycles();
  Result result{.rows_key = "entries", .heading = times_text(trace, ledger.cycles, device) + "\n"};
  result.fields = {{"cycles", ledger.cycles},
                   {"device_cycles", device},
                   {"compute_timed_on_one_tile", trace.compute_timed_on_one_tile}};
  for (std::size_t index = 0; index < cause_count; ++index) {
    const auto cause = static_cast<Cause>(index);
    result.fields["causes"][std::string(to_string(cause))] = ledger.by_cause.at(index);
    result.heading +=
        fmt::format("  {:26}{:>15}\n", title_of(cause), format_count(ledger.by_cause.at(index)));
  }
  using Entry = Ledger::Entry;
  result.rows =
      TableOf(std::move(ledger.entries))
          .add("cause", Unit::Text, [](const Entry& entry) { return to_string(entry.cause); })
          .add("cycles", Unit::Count, &Entry::cycles)
          .add("executions", Unit::Count, &Entry::executions)
          .add("name", Unit::Text, &Entry::name)
          .table();
  return result;
}

}  // namespace tilescope::cli
