#include "gui/memory/memory_view.hpp"

#include "gui/details/headline.hpp"
#include "gui/memory/image_panes.hpp"
#include "gui/memory/scope_table.hpp"
#include "gui/memory/tensors_pane.hpp"
#include "gui/memory/variables_tab.hpp"
#include "gui/panes/scope_entry.hpp"
#include "tilescope/analysis/memory/fit.hpp"
#include "tilescope/present/headlines.hpp"
#include "tilescope/present/scope_tables.hpp"

namespace tilescope::gui {

MemoryView::MemoryView(Session& session)
    : session_(session),
      main_chart_(new TotalsChart(session)),
      tensors_(make_tensors_pane(session)),
      variables_graph_(new VariablesGraph(session)) {
  auto* tile_map = new TileMap(session, *variables_graph_);
  ScopeChart* images = make_image_chart(session);
  charts_ = make_tabs("memory-charts", {{tr("Total Memory"), main_chart_},
                                        {tr("Tile Map"), tile_map},
                                        {tr("Variables Graph"), variables_graph_},
                                        {tr("Largest Tensors"), tensors_},
                                        {tr("Tile Images"), images}});

  auto* variables = new VariablesTab(session);
  QWidget* image = make_image_tab(session);
  QTabWidget* tabs =
      make_tabs("memory-tabs",
                {{tr("Details"), make_scope_table(session, "details", details_table)},
                 {tr("Compute Sets"), make_scope_table(session, "compute-sets", compute_set_table)},
                 {tr("Vertices"), make_scope_table(session, "vertices", vertex_type_table)},
                 {tr("Exchanges"), make_scope_table(session, "exchanges", exchange_table)},
                 {tr("Variables"), variables},
                 {tr("Image"), image}});
  QPushButton* peak = make_button(tr("Show its peak"), this, [&session] {
    session.select([](Selection& next) {
      next.view = ViewId::Liveness;
      next.steps.clear();
      next.program.reset();
    });
  });
  peak->setObjectName("show-peak");
  peak->setToolTip(tr("Go to the step at which the selection has the most live memory."));
  tabs->setCornerWidget(
      holding(row({make_label(tr("Tiles"), "muted"), new ScopeEntry(session), peak})));
  // Whoever comes here with a tile in mind wants what is on it.
  if (session.selection().only_tile()) tabs->setCurrentWidget(variables);
  // Without a profile, start on what the report does have.
  if (const ReportFiles& files = session.report().files();
      files.find(FileKind::Profile) == nullptr) {
    const bool has_archive = files.find(FileKind::Archive) != nullptr;
    main_chart_ = has_archive ? images : tile_map;
    charts_->setCurrentWidget(main_chart_);
    if (has_archive) tabs->setCurrentWidget(image);
    peak->hide();
  }

  for (const ChartWidget* chart : charts_->findChildren<ChartWidget*>()) {
    connect(chart, &ChartWidget::item_activated, tabs,
            [=] { tabs->setCurrentWidget(chart == images->widget() ? image : variables); });
  }
  connect(&session, &Session::variable_changed, tabs, [&session, tabs, variables] {
    if (session.selection().variable) tabs->setCurrentWidget(variables);
  });
  connect(variables, &VariablesTab::spread_wanted, this, [this](UnloweredId id) {
    charts_->setCurrentWidget(variables_graph_);
    variables_graph_->choose_only(id);
  });
  connect(&session, &Session::report_changed, this, &MemoryView::select_fullest_if_none);
  setLayout(under(new Headline(session, memory_headline),
                  make_splitter("memory", Qt::Vertical, {{charts_, 51}, {tabs, 49}})));
}

void MemoryView::let_go() {
  tensors_->let_go();
  variables_graph_->let_go();
}

ChartPane* MemoryView::main_chart() {
  charts_->setCurrentWidget(main_chart_);
  return main_chart_;
}

void MemoryView::showEvent(QShowEvent* event) {
  View::showEvent(event);
  select_fullest_if_none();
}

void MemoryView::select_fullest_if_none() {
  if (!isVisible() || !session_.selection().scopes.empty()) return;
  session_.jobs().run(
      choosing_,
      [report = session_.shared_report()](const Progress& progress) {
        if (!report->tile_memory(progress)) return report->archive(progress)->tiles.begin()->first;
        return check_fit(*report->target(), *report->tile_memory(progress)).fullest.front();
      },
      [this](TileId tile) {
        if (session_.selection().scopes.empty())
          session_.amend([tile](Selection& selection) { selection.scopes = {Scope(tile)}; });
      });
}

}  // namespace tilescope::gui
