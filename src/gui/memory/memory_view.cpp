#include "gui/memory/memory_view.hpp"

#include "gui/memory/scope_table.hpp"
#include "gui/memory/tile_charts.hpp"
#include "gui/memory/variables_tab.hpp"
#include "gui/widgets/scope_entry.hpp"
#include "tilescope/analysis/fit.hpp"
#include "tilescope/analysis/scope_tables.hpp"

namespace tilescope::gui {

MemoryView::MemoryView(Session& session) : session_(session), totals_(new TotalsChart(session)) {
  auto* variables_graph = new VariablesGraph(session);
  charts_ = make_tabs("memory-charts", {{tr("Total Memory"), totals_},
                                        {tr("Tile Map"), new TileMap(session, *variables_graph)},
                                        {tr("Variables Graph"), variables_graph}});

  auto* variables = new VariablesTab(session);
  QTabWidget* tabs =
      make_tabs("memory-tabs",
                {{tr("Details"), make_scope_table(session, "details", details_table)},
                 {tr("Compute Sets"), make_scope_table(session, "compute-sets", compute_set_table)},
                 {tr("Vertices"), make_scope_table(session, "vertices", vertex_type_table)},
                 {tr("Exchanges"), make_scope_table(session, "exchanges", exchange_table)},
                 {tr("Variables"), variables}});
  tabs->setCornerWidget(holding(row({make_label(tr("Tiles"), "muted"), new ScopeEntry(session)})));
  // Whoever comes here with a tile in mind wants what is on it.
  if (session.selection().only_tile()) tabs->setCurrentWidget(variables);
  for (const ChartWidget* chart : charts_->findChildren<ChartWidget*>()) {
    connect(chart, &ChartWidget::item_activated, tabs,
            [tabs, variables] { tabs->setCurrentWidget(variables); });
  }
  connect(&session, &Session::variable_changed, tabs, [&session, tabs, variables] {
    if (session.selection().variable) tabs->setCurrentWidget(variables);
  });
  connect(variables, &VariablesTab::spread_wanted, this, [this, variables_graph](UnloweredId id) {
    charts_->setCurrentWidget(variables_graph);
    variables_graph->choose_only(id);
  });
  connect(&session, &Session::report_changed, this, &MemoryView::select_fullest_if_none);
  setLayout(column({make_splitter("memory", Qt::Vertical, {{charts_, 48}, {tabs, 52}})}));
}

ChartPane* MemoryView::main_chart() {
  charts_->setCurrentWidget(totals_);
  return totals_;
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
        return check_fit(*report->target(), *report->tile_memory(progress)).fullest.front();
      },
      [this](TileId tile) {
        if (session_.selection().scopes.empty())
          session_.amend([tile](Selection& selection) { selection.scopes = {Scope(tile)}; });
      });
}

}  // namespace tilescope::gui
