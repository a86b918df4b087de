#include "gui/trace/trace_view.hpp"

#include <QJsonArray>

#include "gui/details/headline.hpp"
#include "gui/details/program_panes.hpp"
#include "present/sentences/headlines.hpp"
#include "present/sentences/timing.hpp"

namespace tilescope::gui {
namespace {

/// For a list whose first item is "all".
std::optional<std::uint32_t> chosen_in(const QComboBox* combo) {
  return combo->currentIndex() > 0 ? std::optional<std::uint32_t>(combo->currentIndex() - 1)
                                   : std::nullopt;
}

/// One IPU's, or those from the first profiled IPU to the last.
TileRange tiles_shown(const Trace& trace, std::optional<IpuId> only) {
  IpuId first = only.value_or(IpuId{0});
  IpuId last = only.value_or(IpuId{trace.ipus - 1});
  while (first < last && !trace.is_profiled(first)) ++first.value;
  while (first < last && !trace.is_profiled(last)) --last.value;
  return {{first.value * trace.tiles_per_ipu}, {(last.value + 1) * trace.tiles_per_ipu}};
}

}  // namespace

TraceView::TraceView(Session& session) : session_(session) {
  connect(&session, &Session::report_changed, this, [this] {
    axis_ = {};
    completion_.stop();
  });
  completion_.setSingleShot(true);
  completion_.setInterval(120);
  connect(&completion_, &QTimer::timeout, this, &TraceView::complete_tiles);
  lanes_ = new ChartPane(session, "lanes", tr("Steps"));
  tiles_ = new ChartPane(session, "bsp", tr("What each tile is doing"));
  ledger_ = new LedgerPanes(session, focus_, this);
  blocks_ = new BlockPanes(session, this);
  transfers_ = make_transfers_table(session, focus_);
  ipus_ = make_ipus_table(session, focus_);
  merged_flame_ = make_flame_chart(session, focus_);
  summary_ = make_trace_summary(session, focus_);
  details_ = make_step_details(session);
  vertices_ = make_program_vertices(session);
  lanes_->set_loader([this] { load_lanes(); });
  tiles_->set_loader([this] { load_tiles(); });
  lanes_->free_when_hidden(axis_);
  tiles_->free_when_hidden(tiles_plot_);
  charts_ = make_tabs("trace-charts", {{tr("Timeline"), lanes_},
                                       {tr("Tiles"), tiles_},
                                       {tr("Ledger"), ledger_->chart()},
                                       {tr("By Scope"), merged_flame_}});
  tabs_ = make_tabs("trace-tabs", {{tr("Summary"), summary_},
                                   {tr("Ledger"), ledger_->table()},
                                   {tr("Details"), details_},
                                   {tr("Vertices"), vertices_},
                                   {tr("Runs"), make_runs_table(session)},
                                   {tr("IPUs"), ipus_},
                                   {tr("Transfers"), transfers_},
                                   {tr("Blocks"), blocks_->page()}});
  tabs_->setTabVisible(tabs_->indexOf(blocks_->page()), false);
  QSplitter* split = make_splitter("trace-split", Qt::Vertical, {{charts_, 67}, {tabs_, 33}});
  tabs_->setCornerWidget(make_layout_button(split));
  set_main_chart(lanes_);
  setLayout(under(new Headline(session, trace_headline), split));
  add_controls();
  connect_time_chart(lanes_);
  connect_time_chart(tiles_);
  if (session.selection().executed) tabs_->setCurrentWidget(details_);
  connect(charts_, &QTabWidget::currentChanged, this, &TraceView::carry_zoom);
  connect(tabs_, &QTabWidget::currentChanged, this, &TraceView::select_longest_if_none);
  connect(&session, &Session::step_changed, this, &TraceView::mark_selection);
}

void TraceView::add_controls() {
  const auto changed = [this] { refocus(); };
  run_ = make_combo("run", tr("Run"), {tr("All runs")}, this, changed);
  ipu_ = make_combo("ipu", tr("The IPU that the charts and the ledger are about"), {tr("All IPUs")},
                    this, changed);
  fold_ = make_check_box("fold", tr("Fold host waits"), true, this, changed);
  seconds_ = make_check_box("seconds", tr("Seconds"), false, this, changed);
  seconds_->setToolTip(
      tr("Show time instead of cycles. It needs the clock's frequency, which older traces lack."));
  charts_->setCornerWidget(holding(row({run_, ipu_, fold_, seconds_})));

  QStringList kinds{tr("All types")};
  for (std::size_t kind = 0; kind < step_kind_count; ++kind)
    kinds.append(kind_name(static_cast<StepKind>(kind)));
  flame_ = make_combo("flame", tr("What the flame graph under each IPU is made from"),
                      {tr("Flat"), tr("Name paths"), tr("Debug contexts")}, this,
                      [this] { lanes_->invalidate(); });
  set_items(flame_, {tr("Flat"), tr("Name paths"), tr("Debug contexts")}, tr("Name paths"));
  kind_ = make_combo("step-type", tr("Pick out steps of this type"), kinds, this,
                     [this] { lanes_->invalidate(); });
  of_blocks_ =
      make_check_box("of-blocks", tr("Show blocks"), false, this, [this] { lanes_->invalidate(); });
  of_blocks_->setToolTip(tr("Show the blocks of lightweight profiling instead of the steps."));
  lanes_->add_control(of_blocks_);
  of_blocks_->hide();
  lanes_->add_control(flame_);
  lanes_->add_control(kind_);
  lanes_->add_tool(search_);
  connect(search_, &SearchBox::text_changed, lanes_, &DataPane::invalidate);
  connect(search_, &SearchBox::match_wanted, this, [this](std::size_t index) {
    if (axis_.timeline) select_executed(session_, *axis_.timeline->trace, matches_.at(index));
  });
}

void TraceView::connect_time_chart(ChartPane* chart) {
  chart->widget()->allow_ranges();
  connect(chart->widget(), &ChartWidget::item_clicked, this, [this, chart](Item item) {
    if (const auto* lanes = dynamic_cast<const LanesPlot*>(chart->widget()->chart().plot())) {
      if (const std::optional<BlockId> block = lanes->block_of(item)) {
        blocks_->choose(*block);
        tabs_->setCurrentWidget(blocks_->page());
      }
      const std::optional<ExecutedId> step = lanes->step_of(item);
      item = step ? Item{step->value} : -1;
    }
    if (!axis_.timeline || item < 0 || item >= std::ssize(axis_.timeline->trace->steps)) return;
    select_executed(session_, *axis_.timeline->trace, {static_cast<std::uint32_t>(item)});
    if (!shows_step()) tabs_->setCurrentWidget(details_);
  });
  connect(chart->widget(), &ChartWidget::range_chosen, this, [this](std::optional<Span> span) {
    if (!axis_.timeline || axis_.of_blocks) return;
    focus_.range = span ? std::optional(CycleRange{static_cast<Cycles>(axis_.wall(span->from)),
                                                   static_cast<Cycles>(axis_.wall(span->to))})
                        : std::nullopt;
    if (span && shows_step()) tabs_->setCurrentWidget(summary_);
    refresh_figures();
    mark_selection();
  });
}

void TraceView::refocus() {
  if (focus_.run != chosen_in(run_)) focus_.range.reset();
  focus_.run = chosen_in(run_);
  focus_.ipu = chosen_in(ipu_) ? std::optional(IpuId{*chosen_in(ipu_)}) : std::nullopt;
  focus_.folded = fold_->isChecked();
  focus_.in_seconds = seconds_->isChecked();
  lanes_->invalidate();
  tiles_->invalidate();
  refresh_figures();
}

void TraceView::refresh_figures() {
  for (DataPane* pane : summary_->findChildren<DataPane*>()) pane->invalidate();
  ledger_->invalidate();
  transfers_->invalidate();
  ipus_->invalidate();
  merged_flame_->invalidate();
}

void TraceView::load_lanes() {
  struct Loaded {
    TimeAxis axis;
    std::shared_ptr<LanesPlot> plot;
    std::vector<ExecutedId> matches;
  };
  const auto kind =
      chosen_in(kind_) ? std::optional(static_cast<StepKind>(*chosen_in(kind_))) : std::nullopt;
  lanes_->load(
      [focus = focus_, flame = static_cast<Flame>(flame_->currentIndex()), text = search_->text(),
       kind,
       of_blocks = of_blocks_->isChecked()](const PoplarReport& report, const Progress& progress) {
        if (const Trace& trace = *report.trace(progress);
            trace.steps.empty() || (of_blocks && !trace.blocks.empty())) {
          const TimeAxis axis = focus.axis_of_blocks(report, progress);
          return Loaded{axis, std::make_shared<LanesPlot>(axis, make_block_lanes(trace, focus.ipu),
                                                          std::nullopt)};
        }
        const TimeAxis axis = focus.axis(report, progress);
        const auto matches = text.empty() && !kind
                                 ? std::nullopt
                                 : std::optional(find_steps(*axis.timeline->trace, text, kind));
        return Loaded{
            axis,
            std::make_shared<LanesPlot>(
                axis, make_lanes(report, *axis.timeline, flame, focus.ipu, progress), matches),
            matches.value_or(std::vector<ExecutedId>())};
      },
      [this](Loaded loaded) {
        loaded.plot->keep_folds_in(folds_);
        show_time_plot(lanes_, std::move(loaded.plot), loaded.axis);
        if (loaded.matches.empty() || loaded.matches != matches_) {
          matches_ = std::move(loaded.matches);
          search_->set_match_count(matches_.size());
        }
      });
}

void TraceView::load_tiles() {
  struct Loaded {
    TimeAxis axis;
    std::shared_ptr<const TileCheckpoints> checkpoints;
  };
  tiles_->load(
      [focus = focus_](const PoplarReport& report, const Progress& progress) {
        const Trace& trace = *report.trace(progress);
        trace.require_tile_cycles();
        if (focus.ipu) trace.require_profiled(*focus.ipu);
        return Loaded{focus.axis(report, progress), tile_checkpoints_of(report, progress)};
      },
      [this](const Loaded& loaded) {
        const TimeAxis& axis = loaded.axis;
        const TileRange tiles = tiles_shown(*axis.timeline->trace, focus_.ipu);
        tiles_plot_ = std::make_shared<TilesPlot>(
            axis, loaded.checkpoints, tiles, [this](const TilePictureQuery& query) {
              if (std::exchange(thinned_query_, query) != query) completion_.start();
            });
        thinned_query_ = {};
        completion_.stop();
        show_time_plot(tiles_, tiles_plot_, axis);
      });
}

void TraceView::complete_tiles() {
  if (!axis_.timeline || !tiles_plot_) return;
  session_.jobs().run(
      completing_,
      [timeline = axis_.timeline, checkpoints = tiles_plot_->checkpoints(),
       query = thinned_query_](const Progress& progress) {
        return picture_tiles(*timeline, *checkpoints, query, Effort::Complete, progress);
      },
      [this, plot = tiles_plot_, query = thinned_query_](TilePicture picture) {
        plot->set_complete_picture(query, std::move(picture));
        tiles_->widget()->update();
      });
}

void TraceView::show_time_plot(ChartPane* chart, std::shared_ptr<Plot> plot, const TimeAxis& axis) {
  axis_ = axis;
  const Trace& trace = *axis.timeline->trace;
  QStringList runs{tr("All runs")};
  for (const Trace::Run& run : trace.runs)
    runs.append(tr("Run %1").arg(runs.size() - 1) +
                (run.name.empty() ? QString() : ": " + qs(run.name)));
  QStringList ipus{tr("All IPUs")};
  for (IpuId ipu; ipu.value < trace.ipus; ++ipu.value) {
    const QString name = qs(Scope(ipu).name());
    ipus.append(trace.is_profiled(ipu) ? name : tr("%1, not profiled").arg(name));
  }
  set_items(run_, runs);
  set_items(ipu_, ipus);
  seconds_->setEnabled(trace.clock_hz.has_value());
  chart->set_plot(std::move(plot), tr("Execution trace"));
  const Cycles wall = axis.shown.to - axis.shown.from;
  if (axis.of_blocks) {
    chart->set_note(
        tr("The blocks span %1 from the first, and are %2. Each IPU has its own counter.")
            .arg(qs(rough_duration(trace, wall)),
                 qs(to_string(trace.instrumentation.timing_of_blocks()))));
  } else {
    chart->set_note(
        tr("Device time is %1, and wall time is %2, as %3.")
            .arg(qs(rough_duration(trace, wall - axis.timeline->waits.within(axis.shown))),
                 qs(rough_duration(trace, wall)), qs(to_string(trace.timing()))));
  }
  if (chart == lanes_ && trace.profiled_ipus() > 1 && !focus_.ipu && !axis.of_blocks)
    chart->set_note(chart->note() + tr(" Click an IPU's name to fold or unfold it."));
  if (chart == lanes_) chart->set_title(axis.of_blocks ? tr("Blocks") : tr("Steps"));
  offer_what_it_has(trace);
  mark_selection();
  apply_carried_zoom(chart);
}

void TraceView::offer_what_it_has(const Trace& trace) {
  const bool has_steps = !trace.steps.empty();
  const int blocks_tab = tabs_->indexOf(blocks_->page());
  tabs_->setTabVisible(blocks_tab, !trace.blocks.empty());
  if (!has_steps) tabs_->setCurrentIndex(blocks_tab);
  for (int tab = 0; tab < blocks_tab; ++tab) tabs_->setTabVisible(tab, has_steps);
  for (int tab = 1; tab < charts_->count(); ++tab) charts_->setTabVisible(tab, has_steps);
  of_blocks_->setVisible(has_steps && !trace.blocks.empty());
  for (QWidget* control : std::initializer_list<QWidget*>{run_, fold_, flame_, kind_, search_})
    control->setVisible(!axis_.of_blocks);
}

bool TraceView::shows_step() const {
  return tabs_->currentWidget() == details_ || tabs_->currentWidget() == vertices_;
}

void TraceView::select_longest_if_none() {
  if (!shows_step() || session_.selection().executed) return;
  session_.run(
      choosing_,
      [](const PoplarReport& report, const Progress& progress) {
        const Trace& trace = *report.trace(progress);
        trace.require_steps();
        const ExecutedId longest = std::ranges::max(trace.step_ids(), {}, [&](ExecutedId id) {
          return std::pair(trace.steps[id.value].kind == StepKind::Compute,
                           step_figures(trace, id).cycles);
        });
        return std::pair(longest, trace.steps[longest.value].program);
      },
      [this](const std::pair<ExecutedId, std::optional<ProgramId>>& step) {
        if (session_.selection().executed) return;
        session_.amend([&](Selection& selection) {
          std::tie(selection.executed, selection.program) = step;
          selection.steps.clear();
        });
      });
}

QJsonValue TraceView::saved_state() const {
  if (!focus_.range) return QJsonArray();
  return QJsonArray{static_cast<qint64>(focus_.range->from), static_cast<qint64>(focus_.range->to)};
}

bool TraceView::restore_state(const QJsonValue& state) {
  if (!axis_.timeline) return false;
  const CycleRange range = intersection({state[0].toInteger(), state[1].toInteger()},
                                        {0, axis_.timeline->trace->cycles});
  const std::optional<CycleRange> wanted = range.length() > 0 ? std::optional(range) : std::nullopt;
  if (std::exchange(focus_.range, wanted) == wanted) return true;
  refresh_figures();
  mark_selection();
  return true;
}

void TraceView::carry_zoom() {
  auto* shown = qobject_cast<ChartPane*>(charts_->currentWidget());
  if (shown == ledger_->chart()) {
    tabs_->setCurrentWidget(ledger_->table());
  } else if (shown != merged_flame_ && last_time_chart_ != nullptr && last_time_chart_ != shown) {
    Chart& last = last_time_chart_->widget()->chart();
    if (last_time_chart_->has_content() && !axis_.of_blocks) carried_zoom_ = last.window().x;
    // The lanes are large, and only their zoom is out of date.
    if (shown == lanes_ && lanes_->has_content() && !of_blocks_->isChecked()) {
      apply_carried_zoom(lanes_);
    } else {
      shown->invalidate();
    }
  }
}

void TraceView::apply_carried_zoom(ChartPane* chart) {
  if (const std::optional<Span> zoom = std::exchange(carried_zoom_, std::nullopt))
    chart->widget()->chart().set_window({*zoom, chart->widget()->chart().window().y});
  last_time_chart_ = chart;
}

void TraceView::mark_selection() {
  if (!axis_.timeline) return;
  const std::optional<ExecutedId> id = session_.selection().executed;
  for (ChartPane* chart : {lanes_, tiles_}) {
    chart->widget()->chart().set_highlights(focus_.range && !axis_.of_blocks
                                                ? std::vector{axis_.span(*focus_.range)}
                                                : std::vector<Span>());
    chart->set_selected(id ? std::vector<Item>{id->value} : std::vector<Item>());
  }
}

}  // namespace tilescope::gui
