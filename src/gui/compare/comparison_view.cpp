#include "gui/compare/comparison_view.hpp"

#include <QScrollArea>

#include "gui/compare/linked_controls.hpp"

namespace tilescope::gui {

namespace {

/// Moves the controls beside some tabs to a row of their own, where they would crowd the tabs out.
void lift_corner(QTabWidget* tabs) {
  auto* splitter = qobject_cast<QSplitter*>(tabs->parentWidget());
  QWidget* corner = tabs->cornerWidget();
  if (splitter == nullptr || corner == nullptr || corner->sizeHint().width() < 100) return;
  const int index = splitter->indexOf(tabs);
  const QList<int> shares{60'000, 40'000};
  tabs->setCornerWidget(nullptr);
  splitter->insertWidget(index, holding(column({corner, tabs})));
  splitter->setSizes(shares);
  corner->show();
}

}  // namespace

ComparisonView::ComparisonView(Pairing& pairing, const ViewInfo& view)
    : pairing_(pairing), view_(view) {
  setLayout(column({stack_}));
  connect(&pairing, &Pairing::mode_changed, this, &ComparisonView::follow_mode);
  follow_mode();
}

ChartPane* ComparisonView::main_chart() {
  if (model_changes_ != nullptr) return model_changes_->chart();
  if (pairing_.mode() == Pairing::Mode::SideBySide) pairing_.set_mode(Pairing::Mode::Difference);
  return changes_->chart();
}

void ComparisonView::follow_mode() {
  const ReportFiles& files = pairing_.a().report().files();
  if (view_.id == ViewId::Model || (files.is_layer_log() && !files.has_log())) {
    if (model_changes_ == nullptr)
      stack_->addWidget(model_changes_ = new ModelChangesPage(pairing_));
    return;
  }
  // The Summary's own page has both sides already.
  if (pairing_.mode() == Pairing::Mode::SideBySide && view_.id != ViewId::Summary) {
    if (sides_ == nullptr) stack_->addWidget(sides_ = make_sides());
    stack_->setCurrentWidget(sides_);
  } else {
    if (changes_ == nullptr) stack_->addWidget(changes_ = new ChangesPage(pairing_, view_.id));
    stack_->setCurrentWidget(changes_);
  }
}

QWidget* ComparisonView::make_sides() {
  if (pairing_.has_baseline()) return view_.make(pairing_.a());
  const auto framed = [](const QString& name, const Session& session, View* view) {
    view->setObjectName("side-" + name);
    // Half a window has no room for panes beside each other.
    for (QSplitter* splitter : view->findChildren<QSplitter*>()) {
      splitter->setObjectName("compared-" + splitter->objectName());
      splitter->setOrientation(Qt::Vertical);
    }
    for (QTabWidget* tabs : view->findChildren<QTabWidget*>()) lift_corner(tabs);
    auto* area = new QScrollArea;
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setWidget(view);
    auto* title = new ElidedLabel("title");
    title->set_text(tr("%1: %2").arg(name, qs(session.report().files().title)));
    return holding(column({title, area}));
  };
  View* first = view_.make(pairing_.a());
  View* second = view_.make(pairing_.b());
  link_controls(first, second);
  return make_splitter(
      "sides", Qt::Horizontal,
      {{framed("A", pairing_.a(), first), 1}, {framed("B", pairing_.b(), second), 1}});
}

}  // namespace tilescope::gui
