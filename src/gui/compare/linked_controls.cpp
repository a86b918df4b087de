#include "gui/compare/linked_controls.hpp"

#include "gui/charts/chart_pane.hpp"

namespace tilescope::gui {
namespace {

template <typename Widget>
void for_each_pair(QWidget* from, QWidget* to, const std::function<void(Widget*, Widget*)>& link) {
  for (Widget* own : from->findChildren<Widget*>()) {
    const QString name = own->objectName();
    const QList<Widget*> others = to->findChildren<Widget*>(name);
    const qsizetype position = from->findChildren<Widget*>(name).indexOf(own);
    if (!name.isEmpty() && !name.startsWith("qt_") && position < others.size())
      link(own, others[position]);
  }
}

void link_one_way(QWidget* from, QWidget* to) {
  for_each_pair<QTabWidget>(from, to, [](QTabWidget* own, QTabWidget* other) {
    QObject::connect(own, &QTabWidget::currentChanged, other, &QTabWidget::setCurrentIndex);
  });
  for_each_pair<QComboBox>(from, to, [](QComboBox* own, QComboBox* other) {
    QObject::connect(own, &QComboBox::textActivated, other, &QComboBox::setCurrentText);
  });
  for_each_pair<QCheckBox>(from, to, [](QCheckBox* own, QCheckBox* other) {
    QObject::connect(own, &QCheckBox::clicked, other, &QCheckBox::setChecked);
  });
  for_each_pair<QLineEdit>(from, to, [](QLineEdit* own, QLineEdit* other) {
    if (own->objectName() == "filter" || own->objectName() == "search")
      QObject::connect(own, &QLineEdit::textEdited, other, &QLineEdit::setText);
  });
  for_each_pair<ChartPane>(from, to, [](ChartPane* own, ChartPane* other) {
    QObject::connect(own->widget(), &ChartWidget::zoomed, other, [own, other] {
      Chart& chart = other->widget()->chart();
      if (chart.plot() == nullptr) return;
      const Chart& leader = own->widget()->chart();
      if (leader.window() == leader.plot()->home()) {
        chart.reset_zoom();
      } else {
        chart.set_window(leader.window());
      }
      other->widget()->update();
    });
  });
}

}  // namespace

void link_controls(QWidget* first, QWidget* second) {
  link_one_way(first, second);
  link_one_way(second, first);
}

}  // namespace tilescope::gui
