// The part of ChartWidget that picks with the keyboard, by moving a pointer from item to item.

#include <QAccessible>
#include <QKeyEvent>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <algorithm>

#include "gui/charts/chart_widget.hpp"

namespace tilescope::gui {

QPointF ChartWidget::pointer() const {
  const Frame frame = geometry_of_chart().plot;
  const std::vector<Item>& selected = chart_.plot()->selected();
  const QPointF at = pointer_.value_or(
      selected.empty() ? frame.area.center()
                       : frame.rect_of(chart_.plot()->bounds_of(selected.back())).center());
  return {std::clamp(at.x(), frame.area.left(), frame.area.right() - 1),
          std::clamp(at.y(), frame.area.top(), frame.area.bottom() - 1)};
}

void ChartWidget::move_pointer(QPointF step) {
  const Frame frame = geometry_of_chart().plot;
  const QPointF start = pointer();
  const std::optional<Item> from = chart_.plot()->item_at(frame, start);
  // With no item that way it still moves a little, so as to reach those that are not in line.
  pointer_ = start + (step * 12);
  for (QPointF at = start + step; frame.area.contains(at); at += step) {
    if (const std::optional<Item> item = chart_.plot()->item_at(frame, at); item && item != from) {
      pointer_ = at;
      break;
    }
  }
  // Past the first or the last row in view, the rows scroll.
  if (const double y = pointer_->y(); (y < frame.area.top() || y >= frame.area.bottom()) &&
                                      !geometry_of_chart().scroll_bar.isEmpty())
    chart_.pan({0, step.y()});
  pointer_ = pointer();
  const std::optional<Item> item = item_at(pointer());
  const QString text = item ? chart_.plot()->describe(*item) : QString();
  QToolTip::showText(mapToGlobal(pointer().toPoint()), text, this);
  setAccessibleDescription(QTextDocumentFragment::fromHtml(text).toPlainText());
}

bool ChartWidget::point_with(const QKeyEvent& event) {
  const int key = event.key();
  for (const auto& [letter, step] : {std::pair(Qt::Key_J, QPointF(-1, 0)),
                                     {Qt::Key_L, {1, 0}},
                                     {Qt::Key_I, {0, -1}},
                                     {Qt::Key_K, {0, 1}}}) {
    if (key != letter) continue;
    move_pointer(step);
    return true;
  }
  if (key == Qt::Key_F) {
    pointer_ = pointer();
    return chart_.toggle_fold(geometry_of_chart().plot.value_at(pointer()).y());
  }
  const bool marks = key == Qt::Key_R && ranges_allowed_;
  if (!marks && key != Qt::Key_Space && key != Qt::Key_Return && key != Qt::Key_Enter) return false;
  pointer_ = pointer();
  const std::optional<Item> item = item_at(pointer());
  const double x = geometry_of_chart().plot.value_at(pointer()).x();
  if (marks) {
    const std::optional<double> start = std::exchange(range_start_, std::nullopt);
    if (start) Q_EMIT range_chosen(Span{std::min(*start, x), std::max(*start, x)});
    if (!start) range_start_ = x;
    QToolTip::showText(mapToGlobal(pointer().toPoint()),
                       start ? QString() : tr("Move to the other end of the range, and press R."),
                       this);
  } else if (item && key == Qt::Key_Space) {
    click(*item, event.modifiers().testFlag(Qt::ShiftModifier));
  } else if (item) {
    Q_EMIT item_activated(*item);
  }
  return true;
}

}  // namespace tilescope::gui
