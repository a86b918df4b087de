#include "gui/layers/layers_view.hpp"

#include "gui/charts/bars_plot.hpp"
#include "gui/layers/layers_plot.hpp"
#include "tilescope/present/layer_tables.hpp"

namespace tilescope::gui {

LayersView::LayersView(Session& session)
    : session_(session),
      chart_(new ChartPane(session, "layer-chart",
                           tr("Each layer's cycles, and each unit's share of them"))),
      type_chart_(new ChartPane(session, "type-chart", tr("Cycles by operator type"))),
      type_table_(new TablePane(session, "types", tr("Operator types"))),
      core_(make_combo("core", tr("Core"), {}, this, [this] { chart_->invalidate(); })) {
  chart_->add_control(core_);
  core_->hide();
  chart_->set_loader([this] { load_chart(); });
  type_table_->set_loader([this] {
    load_totals(type_table_, [this] { type_table_->set_table(totals_table(totals_)); });
  });
  type_chart_->set_loader([this] {
    load_totals(type_chart_, [this] {
      std::vector<BarsPlot::Bar> bars;
      bars.reserve(totals_.size());
      for (const TypeTotal& total : totals_)
        bars.push_back({qs(total.type), static_cast<double>(total.cycles),
                        qs(display_text(total.share, Unit::Fraction))});
      type_chart_->set_plot(
          std::make_shared<BarsPlot>(std::move(bars), AxisUnit::Count, tr("Cycles")));
    });
  });
  charts_ =
      make_tabs("layer-charts", {{tr("By Layer"), chart_}, {tr("By Operator Type"), type_chart_}});
  auto* tables = new QStackedWidget;
  tables->addWidget(make_layer_table(session));
  tables->addWidget(type_table_);
  connect(charts_, &QTabWidget::currentChanged, tables, &QStackedWidget::setCurrentIndex);
  QSplitter* top = make_splitter("layers-top", Qt::Horizontal,
                                 {{charts_, 68}, {make_layer_details(session), 32}});
  setLayout(column({make_splitter("layers-split", Qt::Vertical, {{top, 60}, {tables, 40}})}));

  link_layer_chart(session, chart_);
  connect(&session, &Session::step_changed, this, [this] {
    const std::optional<LayerId> id = session_.selection().layer;
    if (id && log_ && id->value < log_->layers.size())
      core_->setCurrentText(tr("Core %1").arg(log_->layers[id->value].core.value));
  });
  connect(type_chart_->widget(), &ChartWidget::item_clicked, this,
          [this](Item item) { choose_type(static_cast<std::size_t>(item)); });
  connect(type_table_, &TablePane::selection_changed, this, [this] {
    if (type_table_->selected_rows().size() == 1) choose_type(type_table_->selected_rows().front());
  });
}

ChartPane* LayersView::main_chart() {
  charts_->setCurrentWidget(chart_);
  return chart_;
}

void LayersView::load_chart() {
  chart_->load(
      [position = static_cast<std::size_t>(std::max(0, core_->currentIndex()))](
          const Report& report, const Progress& progress) {
        const Layers layers = load_layers(report, progress);
        if (layers.log->layers.empty())
          throw_not_captured({}, QObject::tr("The log has no whole layer").toStdString(),
                             QObject::tr("The notice above says why.").toStdString());
        const CoreId core = layers.log->cores[std::min(position, layers.log->cores.size() - 1)].id;
        return std::pair(layers.log, std::make_shared<LayersPlot>(layers, core));
      },
      [this](std::pair<Part<LayerLog>, std::shared_ptr<LayersPlot>> loaded) {
        log_ = std::move(loaded.first);
        QStringList cores;
        for (const LayerLog::Core& core : log_->cores)
          cores.append(tr("Core %1").arg(core.id.value));
        set_items(core_, cores);
        core_->setVisible(cores.size() > 1);
        chart_->set_plot(std::move(loaded.second));
        chart_->set_note(
            tr("Cycles have the colour of the unit that bounds the layer. The units work in "
               "parallel."));
        mark_layer(session_, chart_);
      });
}

void LayersView::load_totals(DataPane* pane, const Callback& show) {
  pane->load([](const Report& report,
                const Progress& progress) { return totals_by_type(load_layers(report, progress)); },
             [this, show](std::vector<TypeTotal> totals) {
               totals_ = std::move(totals);
               show();
             });
}

void LayersView::choose_type(std::size_t row) {
  if (row >= totals_.size()) return;
  type_table_->select_rows({row});
  type_chart_->set_selected({static_cast<Item>(row)});
  select_layer(session_, totals_[row].longest);
}

}  // namespace tilescope::gui
