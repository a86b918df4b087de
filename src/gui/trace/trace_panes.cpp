#include "gui/trace/trace_panes.hpp"

#include "core/ranges.hpp"
#include "gui/charts/flame_plot.hpp"
#include "gui/charts/series_plot.hpp"
#include "gui/details/links.hpp"
#include "gui/trace/ledger_plot.hpp"
#include "present/charts/cost_series.hpp"
#include "present/charts/flames.hpp"
#include "present/facts/program_facts.hpp"
#include "present/facts/trace_facts.hpp"
#include "present/tables/trace_tables.hpp"

namespace tilescope::gui {
namespace {

void require_step(const Trace& trace, ExecutedId id) {
  if (id.value >= trace.steps.size())
    throw_nothing_to_show(QObject::tr("The selected step is not in this trace"));
}

/// Loads `pane` again whenever another step is selected.
void follow_step(Session& session, DataPane* pane, const std::function<void(ExecutedId)>& load) {
  pane->set_loader([&session, pane, load] {
    if (const std::optional<ExecutedId> id = session.selection().executed) {
      load(*id);
    } else {
      pane->show_message({}, QObject::tr("Click a step in a chart, or a row of the ledger."));
    }
  });
  QObject::connect(&session, &Session::step_changed, pane, &DataPane::invalidate);
}

struct StepDescription {
  std::string name;
  std::vector<Fact> facts;
  std::optional<ProgramId> program;
  std::optional<Origin> origin;
};

StepDescription describe_step(const PoplarReport& report, const Timeline& timeline, ExecutedId id,
                              const Progress& progress) {
  require_step(*timeline.trace, id);
  StepDescription step{timeline.trace->label(id),
                       step_facts(timeline, id),
                       timeline.trace->steps[id.value].program,
                       {}};
  if (const Part<ThreadBalances>& balances = report.thread_balances(progress);
      balances && balances->contains(id))
    step.facts.push_back({QObject::tr("Thread balance").toStdString(),
                          display_text(balances->at(id), Unit::Fraction)});
  if (!step.program) return step;
  if (const Part<ProgramDetails> details = report.program_details(*step.program, progress)) {
    append(step.facts, program_facts((*report.programs(progress))[*step.program], *details));
    step.origin = step_origin(report, id, progress);
  }
  return step;
}

std::vector<Fact> summary_facts(const PoplarReport& report, const TraceFocus& focus, bool by_cause,
                                const Progress& progress) {
  const auto timeline = timeline_of(report, progress);
  const Trace& trace = *timeline->trace;
  const std::vector<ExecutedId> steps = focus.steps(*timeline);
  const Ledger ledger =
      make_ledger(trace, *charges_of_ipu(report, focus.ipu, progress), {steps, 1, {}});
  if (by_cause) return cause_facts(ledger);
  std::vector<Fact> facts = trace_facts(trace, ledger, steps);
  if (!focus.range && focus.run.value_or(0) < trace.runs.size())
    append(facts, elapsed_facts(*timeline, focus.run));
  append(facts, throughput_facts(report, steps, ledger.device_cycles(), progress));
  if (focus.run.value_or(0) < trace.runs.size() && (focus.run || trace.runs.size() == 1)) {
    const Trace::Run& run = trace.runs[focus.run.value_or(0)];
    if (run.measured_clock_hz)
      facts.push_back({QObject::tr("Measured clock").toStdString(),
                       QObject::tr("%1 MHz").arg(*run.measured_clock_hz / 1e6).toStdString()});
    if (!run.start_cycles.empty())
      facts.push_back({QObject::tr("Counter at the start").toStdString(),
                       format_count(run.start_cycles.front(), "cycle")});
    for (const Option& parameter : run.parameters)
      facts.push_back({parameter.name, parameter.value});
  }
  return facts;
}

InfoPane* make_summary_pane(Session& session, const TraceFocus& focus, bool by_cause) {
  auto* pane = new InfoPane(session, by_cause ? "trace-causes" : "trace-summary", {});
  pane->set_loader([pane, &focus, by_cause] {
    const QString whole =
        focus.run ? QObject::tr("Run %1").arg(*focus.run) : QObject::tr("The whole trace");
    if (by_cause) {
      pane->set_title(focus.of_ipu(QObject::tr("Shares of device time")));
    } else {
      pane->set_title(focus.range ? QObject::tr("The steps that end in the selected range")
                                  : whole);
    }
    pane->load(
        [focus = focus, by_cause](const PoplarReport& report, const Progress& progress) {
          return summary_facts(report, focus, by_cause, progress);
        },
        [pane, by_cause](const std::vector<Fact>& facts) {
          pane->set_info(Info().facts(facts).paragraph(
              by_cause ? QString()
                       : QObject::tr("Ctrl+drag in a chart selects a range, and Esc clears it.")));
        });
  });
  return pane;
}

}  // namespace

QWidget* make_trace_summary(Session& session, const TraceFocus& focus) {
  return make_splitter("trace-summary-split", Qt::Horizontal,
                       {{make_summary_pane(session, focus, false), 1},
                        {make_summary_pane(session, focus, true), 1}});
}

TablePane* make_runs_table(Session& session) {
  return make_table_pane(
      session, "runs", QObject::tr("Each run, in the trace and by the host's clock"),
      TableQuery("trace", "runs"), [](const PoplarReport& report, const Progress& progress) {
        return run_table(*timeline_of(report, progress));
      });
}

ChartPane* make_flame_chart(Session& session, const TraceFocus& focus) {
  auto* pane = new ChartPane(session, "flame-chart", {});
  pane->free_when_hidden();
  pane->set_loader([pane, &focus] {
    pane->set_title(focus.of_ipu(QObject::tr("Device time summed by scope, on the average tile")));
    pane->load(
        [focus = focus](const PoplarReport& report, const Progress& progress) {
          const auto timeline = timeline_of(report, progress);
          const auto ledger = ledger_of(report, focus.ipu, {focus.steps(*timeline)}, progress);
          return std::pair(std::make_shared<FlamePlot>(flame_of(*ledger), false),
                           timeline->trace->timing());
        },
        [pane](const std::pair<std::shared_ptr<FlamePlot>, Timing>& loaded) {
          pane->set_plot(loaded.first);
          pane->set_note(
              QObject::tr(
                  "Cycles are %1. A step has the waiting that it causes. Click a scope to zoom in.")
                  .arg(qs(to_string(loaded.second))));
        });
  });
  return pane;
}

TablePane* make_ipus_table(Session& session, const TraceFocus& focus) {
  auto* pane =
      new TablePane(session, "ipu-causes", QObject::tr("Each IPU's shares of device time"));
  pane->set_loader([pane, &focus] {
    TraceFocus of_all = focus;
    of_all.ipu.reset();
    pane->set_query(of_all.narrowed(TableQuery("ledger", "ipus")));
    pane->load_table([of_all](const PoplarReport& report, const Progress& progress) {
      return ipu_cause_table(report, of_all.steps(*timeline_of(report, progress)), progress);
    });
  });
  return pane;
}

TablePane* make_transfers_table(Session& session, const TraceFocus& focus) {
  auto* pane =
      new TablePane(session, "transfers", QObject::tr("Stream copies and global exchanges"));
  pane->set_message_when_empty(QObject::tr("These steps move nothing onto an IPU or off it."));
  pane->set_loader([pane, &focus] {
    pane->set_query(focus.narrowed(TableQuery("trace", "transfers")));
    pane->load_table([focus = focus](const PoplarReport& report, const Progress& progress) {
      const auto timeline = timeline_of(report, progress);
      const Trace& trace = *timeline->trace;
      return transfer_table(transfers_of_ipu(trace, focus.steps(*timeline), focus.ipu),
                            trace.clock_hz);
    });
  });
  return pane;
}

QWidget* make_step_details(Session& session) {
  auto* info = new InfoPane(session, "executed-step", {});
  follow_step(session, info, [&session, info](ExecutedId id) {
    info->load(
        [id](const PoplarReport& report, const Progress& progress) {
          return describe_step(report, *timeline_of(report, progress), id, progress);
        },
        [&session, info](const StepDescription& step) {
          Info text;
          if (step.origin) add_origin_links(text, session, *step.origin);
          if (step.program)
            text.link(QObject::tr("Program"), QObject::tr("Show it in the tree"),
                      [&session, id = *step.program] { go_to_program(session, id); });
          info->set_title(qs(step.name));
          info->set_info(text.facts(step.facts));
          if (!step.origin) return;
          session.amend([&](Selection& selection) {
            selection.operation = step.origin->operation;
            selection.line = step.origin->line;
          });
        });
  });
  auto* chart = new ChartPane(session, "step-tiles", QObject::tr("Cycles by tile"));
  follow_step(session, chart, [chart](ExecutedId id) {
    chart->load(
        [id](const PoplarReport& report, const Progress& progress) {
          require_step(*report.trace(progress), id);
          return std::make_shared<SeriesPlot>(
              step_cycles_by_tile(*report.trace(progress), id),
              SeriesPlot::Labels::of_tiles(report.trace(progress)->tiles_per_ipu, AxisUnit::Count));
        },
        [chart](const std::shared_ptr<SeriesPlot>& plot) { chart->set_series(plot); });
  });
  return make_splitter("step-details", Qt::Horizontal, {{info, 1}, {chart, 1}});
}

LedgerPanes::LedgerPanes(Session& session, const TraceFocus& focus, QObject* parent)
    : QObject(parent), session_(session), focus_(focus), grouping_(new GroupingControls) {
  // Before the panes are made, so that they do not load the new report into the old ledger.
  connect(&session, &Session::report_changed, this, [this] { ledger_.reset(); });
  chart_ = new ChartPane(session, "ledger-chart", {});
  table_ = new TablePane(session, "ledger", {});
  table_->add_control(grouping_);
  table_->free_when_hidden(ledger_, loaded_);
  chart_->free_when_hidden();
  chart_->set_loader([this] {
    chart_->set_title(focus_.of_ipu(tr("Where the cycles went, on the average tile")));
    load(chart_,
         [this] { chart_->set_plot(std::make_shared<LedgerPlot>(loaded_.ledger, focus_.folded)); });
  });
  table_->set_loader([this] {
    table_->set_title(focus_.of_ipu(tr("Ledger")));
    table_->set_query(focus_.narrowed(
        TableQuery("ledger").grouping(grouping_->path_depth(), grouping_->pattern())));
    load(table_, [this] { table_->set_table(ledger_table(loaded_.ledger, focus_.folded)); });
  });
  connect(grouping_, &GroupingControls::changed, this, &LedgerPanes::invalidate);
  connect(chart_->widget(), &ChartWidget::item_clicked, this,
          [this](Item item) { choose(static_cast<std::size_t>(item)); });
  connect(table_, &TablePane::row_chosen, this, &LedgerPanes::choose);
}

void LedgerPanes::invalidate() {
  ledger_.reset();
  chart_->invalidate();
  table_->invalidate();
}

void LedgerPanes::load(DataPane* pane, const Callback& show) {
  if (!ledger_) ledger_ = std::make_shared<Lazy<Loaded>>();
  pane->load(
      [focus = focus_, ledger = ledger_,
       query = LedgerQuery{std::nullopt, grouping_->path_depth(), grouping_->pattern()}](
          const PoplarReport& report, const Progress& progress) {
        return *ledger->get(progress, [&](const Progress& shared) {
          const auto timeline = timeline_of(report, shared);
          LedgerQuery focused = query;
          focused.steps = focus.steps(*timeline);
          return Loaded{timeline->trace, ledger_of(report, focus.ipu, focused, shared)};
        });
      },
      [this, show](Loaded loaded) {
        loaded_ = std::move(loaded);
        show();
      });
}

void LedgerPanes::choose(std::size_t entry) {
  if (entry >= loaded_.ledger->entries.size()) return;
  table_->select_rows({entry});
  chart_->set_selected({static_cast<Item>(entry)});
  select_executed(session_, *loaded_.trace, loaded_.ledger->entries[entry].example);
}

}  // namespace tilescope::gui
