#include "gui/widgets/tab_order.hpp"

#include <QLayout>
#include <algorithm>

namespace tilescope::gui {
namespace {

void add_laid_out(const QLayout* layout, QWidgetList& widgets) {
  for (int index = 0; layout != nullptr && index < layout->count(); ++index) {
    QLayoutItem* item = layout->itemAt(index);
    if (item->widget() != nullptr) widgets.append(item->widget());
    add_laid_out(item->layout(), widgets);
  }
}

void add_controls(QWidget* widget, QWidgetList& controls) {
  if (!widget->isVisible() || !widget->isEnabled()) return;
  if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr)
    controls.append(widget);
  QWidgetList children;
  add_laid_out(widget->layout(), children);
  // Splitters and tabs place their children without a layout.
  QWidgetList placed = widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  placed.removeIf([&](QWidget* child) { return child->isWindow() || children.contains(child); });
  std::ranges::sort(placed, {},
                    [](const QWidget* child) { return std::pair(child->y() / 16, child->x()); });
  for (QWidget* child : children + placed) add_controls(child, controls);
}

}  // namespace

bool focus_in_reading_order(QWidget* window, bool forwards) {
  QWidgetList controls;
  add_controls(window, controls);
  if (controls.isEmpty()) return false;
  const qsizetype count = controls.size();
  const qsizetype now = controls.indexOf(window->focusWidget());
  const qsizetype next = forwards ? now + 1 : std::max<qsizetype>(now, 0) + count - 1;
  controls[next % count]->setFocus(forwards ? Qt::TabFocusReason : Qt::BacktabFocusReason);
  return true;
}

}  // namespace tilescope::gui
