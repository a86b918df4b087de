#include "gui/operations/operations_view.hpp"

#include "core/ranges.hpp"
#include "gui/charts/bars_plot.hpp"
#include "gui/details/peak_filter.hpp"
#include "present/sentences/headlines.hpp"
#include "present/sentences/operations.hpp"
#include "present/tables/operation_tables.hpp"

namespace tilescope::gui {
OperationsView::OperationsView(Session& session)
    : session_(session),
      details_(new CostPanes(session, tr("Click an operation to see what it is made of."), this)),
      table_(new TablePane(session, "operations", tr("Operations"))),
      chart_(new ChartPane(session, "operations-chart", tr("Operations by bytes"))),
      layer_(make_combo("layer", tr("Software layer"), {}, this,
                        [this] {
                          chosen_layer_ =
                              layers_.at(static_cast<std::size_t>(layer_->currentIndex()));
                          table_->invalidate();
                        })),
      by_(make_combo("by", tr("What a row is"),
                     {tr("Each operation"), tr("By type"), tr("By layer")}, this,
                     [this] { table_->invalidate(); })),
      outermost_(make_check_box("outermost", tr("Outermost only"), false, this,
                                [this] { table_->invalidate(); })) {
  outermost_->setToolTip(
      tr("Count an operation that another of this layer calls as part of that one."));

  QWidget* peak_only = make_peak_switch(session);
  for (QWidget* control :
       std::initializer_list<QWidget*>{layer_, by_, grouping_, outermost_, peak_only})
    table_->add_control(control);
  table_->set_loader([this] { load(); });
  chart_->set_loader([this] { load_chart(); });
  table_->free_when_hidden(operations_);
  chart_->free_when_hidden();
  QTabWidget* tabs = make_tabs(
      "operation-tabs",
      {{tr("Summary"), details_->make_summary()},
       {tr("Variables"), details_->make_listing("operation-variables", ItemListing::Variables)},
       {tr("Programs"), details_->make_listing("operation-programs", ItemListing::Programs)},
       {tr("Code"), details_->make_listing("operation-code", ItemListing::Code)},
       {tr("Cycles"), details_->make_listing("operation-cycles", ItemListing::ByCycles)},
       {tr("FLOPs"), details_->make_listing("operation-flops", ItemListing::ByFlops)},
       {tr("Debug"), details_->make_debug()},
       {tr("Chart"), chart_}});
  // A trace by itself has cycles and nothing else.
  if (const ReportFiles& files = session.report().files();
      files.find(FileKind::Trace) != nullptr && files.find(FileKind::DebugInfo) == nullptr) {
    for (QWidget* control : std::initializer_list<QWidget*>{layer_, outermost_, peak_only})
      control->hide();
    for (const int tab : {1, 2, 3, 5, 6}) tabs->setTabVisible(tab, false);
    tabs->setCurrentWidget(chart_);
  }
  set_main_chart(chart_);
  setLayout(under(headline_,
                  make_splitter("operations-split", Qt::Vertical, {{table_, 52}, {tabs, 48}})));

  headline_->clear_when_failed(table_);
  connect(table_, &DataPane::failed, chart_, &DataPane::invalidate);
  connect(&session, &Session::peak_only_changed, table_, &DataPane::invalidate);
  connect(grouping_, &GroupingControls::changed, table_, &DataPane::invalidate);
  connect(table_, &TablePane::row_chosen, this, &OperationsView::choose);
  connect(chart_->widget(), &ChartWidget::item_clicked, this,
          [this](Item item) { choose(static_cast<std::size_t>(item)); });
  connect(&session, &Session::operation_changed, this, &OperationsView::follow_operation);
}

void OperationsView::load() {
  operations_.reset();
  chart_->invalidate();
  struct Loaded {
    Part<DebugContexts> contexts;
    std::vector<std::string> layers;
    std::shared_ptr<const Operations> operations;
  };
  table_->load(
      [query = OperationQuery{chosen_layer_, outermost_->isChecked(), grouping_->path_depth(),
                              grouping_->pattern(), std::nullopt,
                              static_cast<OperationQuery::By>(by_->currentIndex())},
       filter = PeakFilter(session_.selection())](const PoplarReport& report,
                                                  const Progress& progress) {
        Loaded loaded{report.debug_contexts(progress), {std::string(trace_layer)}, nullptr};
        if (!has_only_trace_operations(report, progress))
          loaded.layers = software_layers(*loaded.contexts);
        OperationQuery possible = query;
        possible.peak_of = filter.tile(report, progress);
        if (!has(loaded.layers, possible.layer)) possible.layer.clear();
        loaded.operations =
            std::make_shared<const Operations>(summarise_operations(report, possible, progress));
        return loaded;
      },
      [this](Loaded loaded) {
        contexts_ = std::move(loaded.contexts);
        layers_ = std::move(loaded.layers);
        operations_ = std::move(loaded.operations);
        set_items(layer_, to_texts(layers_), qs(operations_->layer));
        const bool has_rest = operations_->attribution->coverage.bytes;
        table_->set_table(operation_table(operations_),
                          [has_rest, last = operations_->rows.size() - 1](std::size_t row) {
                            return has_rest && row == last;
                          });
        table_->set_query(query_for("operations"));
        table_->set_note(qs(summary_of(*operations_->attribution)));
        headline_->set_answer(operations_headline(*operations_));
        chart_->invalidate();
        follow_operation();
      });
}

TableQuery OperationsView::query_for(const char* command) const {
  const auto by = static_cast<std::size_t>(by_->currentIndex());
  return TableQuery(command)
      .text("layer", operations_->layer)
      .text("by", by > 0 ? OperationQuery::by_names.at(by) : "")
      .flag("outermost", outermost_->isChecked())
      .grouping(grouping_->path_depth(), grouping_->pattern())
      .id("tile", operations_->attribution->peak_of);
}

void OperationsView::draw_cycles() {
  constexpr std::size_t most_bars = 200;
  const std::vector<Operation>& rows = operations_->rows;
  std::vector<BarsPlot::Bar> bars;
  for (const Operation& row : first_few(rows, most_bars)) {
    const Cycles cycles = row.costs[Measure::RunCycles];
    bars.push_back({qs(row.name), static_cast<double>(cycles), count_text(cycles)});
  }
  chart_->show_content();
  const std::optional<Timing> timing = operations_->attribution->coverage.timing;
  chart_->set_title(
      tr("Operations by %1 cycles").arg(qs(to_string(timing.value_or(Timing::Replayed)))));
  chart_->set_plot(std::make_shared<BarsPlot>(std::move(bars), AxisUnit::Count, tr("Cycles")));
}

void OperationsView::load_chart() {
  if (operations_ && operations_->attribution->device_cycles) {
    draw_cycles();
    return;
  }
  if (!operations_ || !operations_->attribution->coverage.bytes) {
    chart_->show_message(
        {}, operations_
                ? tr("There are no sizes to draw. Put profile.pop beside debug.cbor to get them.")
                : table_->message());
    return;
  }
  chart_->load(
      [operations = operations_](const Progress&) {
        std::vector<Costs> costs;
        std::vector<std::string> names;
        for (const Operation& row :
             std::span(operations->rows).first(operations->rows.size() - 1)) {
          costs.push_back(row.costs);
          names.push_back(row.name);
        }
        return make_ranking_plot(costs, std::move(names));
      },
      [this](std::shared_ptr<Plot> plot) {
        chart_->set_plot(std::move(plot),
                         tr("Operations of %1 by bytes").arg(layer_->currentText()));
        chart_->set_selected({table_->selected_rows().begin(), table_->selected_rows().end()});
      });
}

void OperationsView::choose(std::size_t row) {
  if (!operations_ || row >= operations_->rows.size()) return;
  const Operation operation = operations_->rows[row];
  session_.select([&](Selection& next) {
    next.operation =
        operation.contexts.empty() ? std::nullopt : std::optional(operation.contexts.front());
    if (operation.source) next.line = operation.source;
  });
  show_row(row);
}

void OperationsView::show_row(std::optional<std::size_t> row) {
  table_->select_rows(row ? std::vector{*row} : std::vector<std::size_t>());
  chart_->set_selected(row ? std::vector{static_cast<Item>(*row)} : std::vector<Item>());
  if (row) {
    const Operation& operation = operations_->rows[*row];
    TableQuery items = query_for("items");
    // Operations may share a name.
    if (contexts_ && !operation.contexts.empty()) {
      items.number("context", operation.contexts.front().value);
    } else {
      items.text("operation", operation.name);
    }
    details_->show(operations_->attribution, operation, items);
  } else {
    details_->clear();
  }
}

void OperationsView::follow_operation() {
  if (!operations_) return;
  std::optional<std::size_t> first_row;
  if (!operations_->rows.empty()) first_row = 0;
  if (!contexts_) {
    show_row(first_row);
    return;
  }
  const std::optional<ContextId> id = session_.selection().operation;
  const std::optional<std::uint32_t> row = id ? operations_->row_of(*contexts_, *id) : std::nullopt;
  const DebugContext* context = id ? contexts_->find(*id) : nullptr;
  const bool is_new = std::exchange(followed_, id) != id;
  if (!row && is_new && context != nullptr && !operations_->attribution->peak_of &&
      contexts_->layer_name_of(*context) != operations_->layer) {
    chosen_layer_ = contexts_->layer_name_of(*context);
    table_->invalidate();
    return;
  }
  show_row(id ? std::optional<std::size_t>(row) : first_row);
}

}  // namespace tilescope::gui
