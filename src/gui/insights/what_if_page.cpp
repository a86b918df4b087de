#include "gui/insights/what_if_page.hpp"

#include <QShortcut>

#include "gui/charts/series_plot.hpp"
#include "tilescope/present/insight_tables.hpp"

namespace tilescope::gui {
namespace {

QStringList action_names() {
  return {WhatIfPage::tr("Halve"), WhatIfPage::tr("Remove"), WhatIfPage::tr("Spread")};
}

}  // namespace

WhatIfPage::WhatIfPage(Session& session)
    : chart_(new ChartPane(session, "what-if-chart",
                           tr("Each tile's live peak after the changes (an estimate)"))),
      tiles_(new TablePane(session, "what-if-tiles", tr("Tiles"))) {
  chart_->set_loader([this] { load(); });
  setLayout(column({make_splitter(
      "what-if-split", Qt::Horizontal,
      {{make_editor(), 33},
       {make_splitter("what-if-results", Qt::Vertical, {{chart_, 58}, {tiles_, 42}}), 67}})}));
  connect(chart_, &DataPane::failed, this,
          [this] { tiles_->show_message({}, tr("There is no outcome to list.")); });
  connect(chart_->widget(), &ChartWidget::item_clicked, this, [this, &session](Item tile) {
    session.select_scope(Scope(TileId{static_cast<std::uint32_t>(tile)}), false);
    chart_->set_selected({tile});
    tiles_->select_rows({static_cast<std::size_t>(tile)});
  });
}

QWidget* WhatIfPage::make_editor() {
  QComboBox* action = make_combo("action", tr("What to do"), action_names(), this, [] {});
  QLineEdit* name = make_line_edit("pattern", tr("Name, or a pattern with *"), 10'000);
  const auto add = [this, action, name] {
    if (!name->text().isEmpty())
      add_change({static_cast<Change::Action>(action->currentIndex()), name->text().toStdString()});
    name->clear();
  };
  connect(name, &QLineEdit::returnPressed, this, add);
  const auto undo = [this] {
    const int row = list_->currentRow() < 0 ? list_->count() - 1 : list_->currentRow();
    if (row < 0) return;
    delete list_->takeItem(row);
    changes_.erase(changes_.begin() + row);
    chart_->invalidate();
  };
  new QShortcut(QKeySequence::Delete, list_, this, undo, Qt::WidgetShortcut);
  QPushButton* take_back = make_button(tr("Take back"), this, undo);
  take_back->setObjectName("take-back");
  list_->setObjectName("changes");
  list_->setMaximumHeight(8 * fontMetrics().height());
  list_->setAccessibleName(tr("Changes"));
  verdict_->setObjectName("what-if-verdict");
  explanation_->setObjectName("what-if-explanation");
  auto* pane = new Pane("what-if", tr("Changes"));
  pane->add_tool(take_back);
  pane->add_body(holding(column({holding(row({action, name, make_button(tr("Add"), this, add)})),
                                 list_, verdict_, explanation_, nullptr})));
  return pane;
}

void WhatIfPage::add_change(const Change& change) {
  changes_.push_back(change);
  list_->addItem(action_names().at(static_cast<qsizetype>(change.action)) + " " +
                 qs(change.pattern));
  chart_->invalidate();
}

void WhatIfPage::load() {
  verdict_->clear();
  explanation_->clear();
  tiles_->show_message({}, tr("The tiles are listed once there is a change."));
  if (changes_.empty()) {
    chart_->show_message(
        tr("Try a change without compiling"),
        tr("Halve a variable, remove it, or spread it evenly over its IPU's tiles."));
    return;
  }
  chart_->load(
      [changes = changes_](const Report& report, const Progress& progress) {
        try {
          return what_if(report, changes, progress);
        } catch (const std::invalid_argument& error) {
          const std::string_view cause = error.what();
          throw_not_captured({}, std::string(cause.substr(0, cause.find_last_not_of('.') + 1)),
                             QObject::tr("Take that change back.").toStdString());
        }
      },
      [this](const WhatIf& outcome) { show_outcome(outcome); });
}

void WhatIfPage::show_outcome(const WhatIf& outcome) {
  chart_->set_plot(std::make_shared<SeriesPlot>(outcome.series(), SeriesPlot::Labels{tr("Tile")}));
  tiles_->show_content();
  tiles_->set_table(what_if_table(outcome));
  tiles_->select_rows({outcome.worst_after.value});
  verdict_->setText(qs(outcome.verdict_text()));
  set_role(verdict_, outcome.verdict() == WhatIf::Verdict::LikelyFits ? "good" : "danger");
  explanation_->setText(
      qs(outcome.explanation()) + " " +
      tr("It changes %1.").arg(qs(format_count(std::ssize(outcome.variables), "variable"))));
}

}  // namespace tilescope::gui
