#include "gui/pipeline/plan_page.hpp"

#include <QApplication>
#include <QClipboard>
#include <QJsonArray>

#include "core/ranges.hpp"
#include "gui/widgets/zoom.hpp"
#include "present/sentences/pipeline.hpp"

namespace tilescope::gui {

PlanPage::PlanPage(Session& session)
    : pane_(new FigurePane(session, "plan", tr("Split"))),
      pattern_(make_line_edit("layer-pattern", tr(R"(Layer pattern, such as block\d+)"), 220)),
      current_(new TablePane(session, "current-split", tr("Current"))),
      chosen_(new TablePane(session, "chosen-split", tr("Best"))),
      code_(new InfoPane(session, "split-code", tr("Lines for your program"))) {
  setObjectName("plan-page");
  ipus_->setObjectName("ipus");
  ipus_->setAccessibleName(tr("IPUs"));
  ipus_->setPrefix(tr("IPUs: "));
  ipus_->setRange(1, 4096);
  ipus_->setKeyboardTracking(false);
  verdict_->setObjectName("plan-verdict");
  pattern_->setMinimumWidth(220);
  pane_->add_control(ipus_);
  pane_->add_control(pattern_);
  QPushButton* best = make_button(tr("Back to the best"), this, [this] {
    if (pane_->has_content()) show_plan(plan_);
  });
  best->setObjectName("best-split");
  pane_->set_drawing(editor_, [this](QPainter& painter, const QRectF& bounds) {
    editor_->paint(painter, bounds);
  });
  pane_->add_tool(best);
  QVBoxLayout* content = column({verdict_});
  editor_->setMinimumHeight(zoomed(120));
  content->addWidget(editor_, 1);
  pane_->set_content(holding(content));
  // A splitter does not allow for wrapped text, of which a narrow pane has several lines.
  pane_->setMinimumHeight(zoomed(300));
  QPushButton* copy =
      make_button(tr("Copy"), this, [this] { QApplication::clipboard()->setText(lines_); });
  copy->setObjectName("copy-split");
  code_->add_pin_button(pane_);
  code_->add_tool(copy);
  setLayout(column({make_splitter(
      "plan-split", Qt::Vertical,
      {{pane_, 44},
       {make_splitter("splits-split", Qt::Horizontal, {{current_, 1}, {chosen_, 1}}), 28},
       {code_, 28}})}));

  pane_->set_loader([this] { load(); });
  pane_->free_when_hidden(plan_);
  connect(&session, &Session::memory_wanted, this, [this] { editor_->show_split(nullptr, {}); });
  connect(ipus_, &QSpinBox::valueChanged, this, [this](int ipus) {
    wanted_ipus_ = ipus;
    pane_->invalidate();
  });
  connect(pattern_, &QLineEdit::editingFinished, this, [this] {
    if (pattern_->isModified()) pane_->invalidate();
    pattern_->setModified(false);
  });
  connect(editor_, &SplitEditor::split_chosen, this,
          [this](const Split& split) { show_split(plan_.predict(split)); });
  connect(pane_, &DataPane::failed, this, [this] {
    pane_->set_note({});
    for (DataPane* pane : std::initializer_list<DataPane*>{current_, chosen_, code_})
      pane->show_message({}, tr("There is no plan: the pane above says why."));
  });
}

void PlanPage::load() {
  pane_->load(
      [ipus = wanted_ipus_, pattern = pattern_->text().toStdString()](const PoplarReport& report,
                                                                      const Progress& progress) {
        try {
          return plan_split(report, pattern, ipus, progress);
        } catch (const std::invalid_argument& error) {
          throw_refusal(error);
        }
      },
      [this](SplitPlan plan) {
        const Split before = plan_.costs ? Split() : shown_;
        show_plan(std::move(plan));
        show_if_possible(before);
      });
}

void PlanPage::show_if_possible(const Split& split) {
  const bool is_of_this_plan = split.size() == shown_.size() && !has(split, 0U) &&
                               total_of(split) == std::ssize(plan_.costs->layers);
  if (is_of_this_plan && split != shown_) show_split(plan_.predict(split));
}

QJsonValue PlanPage::saved_state() const {
  if (shown_.empty()) return QJsonValue::Undefined;
  QJsonArray counts;
  for (const std::uint32_t layers : shown_) counts.append(qint64{layers});
  return counts;
}

bool PlanPage::restore_state(const QJsonValue& state) {
  if (!pane_->has_content() || !plan_.costs) return false;
  Split split;
  for (const auto& layers : state.toArray())
    split.push_back(static_cast<std::uint32_t>(layers.toInt()));
  show_if_possible(split);
  return true;
}

TableQuery PlanPage::query_for(const std::string& table) const {
  return TableQuery("plan", table).text("layer-pattern", pattern_->text().toStdString());
}

void PlanPage::show_plan(SplitPlan plan) {
  plan_ = std::move(plan);
  const LayerCosts& costs = *plan_.costs;
  const QSignalBlocker blocker(ipus_);
  ipus_->setValue(static_cast<int>(plan_.ipus));
  pane_->set_note(tr("Drag a boundary to try another split. ") + qs(basis_text(costs)) + " " +
                  to_texts(costs.warnings).join(' '));
  current_->show_content();
  current_->set_table(split_table(costs, plan_.current));
  current_->set_query(query_for("current.stages"));
  const std::optional<Cycles> today = plan_.current.device_cycles;
  current_->set_title(today ? tr("Current: %1 cycles").arg(count_text(*today)) : tr("Current"));
  show_split(plan_.best ? *plan_.best : plan_.predict(even_split(costs, plan_.ipus)));
  if (!plan_.best) verdict_->setText(qs(plan_verdict(plan_)));
}

void PlanPage::show_split(const SplitPrediction& prediction) {
  const LayerCosts& costs = *plan_.costs;
  const bool is_best = plan_.best && plan_.best->split() == prediction.split();
  shown_ = prediction.split();
  editor_->show_split(plan_.costs, prediction);
  const bool stays = is_best && plan_.current_is_best;
  verdict_->setText(stays ? qs(plan_verdict(plan_))
                          : qs(split_text(prediction) + " " + prediction_text(plan_, prediction)));
  pane_->set_caption(verdict_->text());
  QString title = is_best ? tr("Best") : tr("This split");
  if (prediction.device_cycles)
    title += tr(": about %1 cycles").arg(count_text(*prediction.device_cycles));
  chosen_->set_title(title);
  chosen_->show_content();
  chosen_->set_table(split_table(costs, prediction));
  QStringList counts;
  for (const std::uint32_t layers : shown_) counts.append(QString::number(layers));
  chosen_->set_query(query_for("chosen.stages").text("split", counts.join(',').toStdString()));
  const QStringList lines = to_texts(split_code(costs, prediction));
  lines_ = lines.join('\n');
  Info info;
  info.say_in_pin(verdict_->text());
  if (const std::string conditions = conditions_text(costs, prediction); !conditions.empty())
    info.text(qs(conditions));
  for (const QString& line : lines) info.code(line);
  if (lines.isEmpty()) info.paragraph(tr("One stage needs no lines."));
  if (is_best && !plan_.alternatives.empty()) info.paragraph(qs(alternatives_text(plan_)));
  code_->show_content();
  code_->set_info(std::move(info));
}

}  // namespace tilescope::gui
