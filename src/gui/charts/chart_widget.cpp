#include "gui/charts/chart_widget.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>
#include <cmath>

#include "gui/session/preferences.hpp"
#include "gui/widgets/text.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

constexpr double key_zoom = 0.7;
constexpr double key_pan = 0.15;

/// The first and last items are easy to miss by a pixel or two.
QRectF with_slack(const QRectF& area) {
  return area.adjusted(-5, -2, 5, 2);
}

}  // namespace

ChartWidget::ChartWidget() {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(220, 110);
}

bool ChartWidget::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
    chart_.forget_cache();
  if (event->type() == QEvent::Resize) chart_.fit_rows(rect(), font());
  if (event->type() == QEvent::FocusIn) {
    const Qt::FocusReason reason = dynamic_cast<QFocusEvent&>(*event).reason();
    focus_from_keyboard_ = reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
  }
  if (event->isInputEvent() && chart_.plot() == nullptr) return false;
  const Window before = chart_.window();
  const bool handled = QWidget::event(event);
  if (event->isInputEvent() && chart_.window() != before) Q_EMIT zoomed();
  return handled;
}

void ChartWidget::paintEvent(QPaintEvent* /*event*/) {
  if (chart_.plot() == nullptr) return;
  QPainter painter(this);
  chart_.paint(painter, rect());
  painter.setBrush(Qt::NoBrush);
  if (hasFocus() && focus_from_keyboard_) {
    painter.setPen(theme().accent);
    painter.drawRect(geometry_of_chart().plot.area.adjusted(-1, -1, 0, 0));
  }
  if (hasFocus() && pointer_) {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(theme().surface, 4), QPen(theme().text, 2)}) {
      painter.setPen(pen);
      painter.drawEllipse(pointer(), 6, 6);
    }
  }
  if (drag_ == Drag::Zoom && moved_) {
    QColor fill = theme().accent;
    fill.setAlpha(50);
    painter.setPen(theme().accent);
    painter.setBrush(fill);
    painter.drawRect(band());
  }
}

QRectF ChartWidget::band() const {
  const QRectF area = geometry_of_chart().plot.area;
  QRectF band = QRectF(pressed_at_, last_at_).normalized();
  if (chart_.plot()->zoom() == Plot::Zoom::Horizontal || choosing_range_ || band.height() < 12) {
    band.setTop(area.top());
    band.setBottom(area.bottom());
  }
  return band.intersected(area);
}

std::optional<Item> ChartWidget::item_at(QPointF position) const {
  const Frame frame = geometry_of_chart().plot;
  return with_slack(frame.area).contains(position) ? chart_.plot()->item_at(frame, position)
                                                   : std::nullopt;
}

void ChartWidget::wheelEvent(QWheelEvent* event) {
  const Frame frame = geometry_of_chart().plot;
  const QPointF notches = QPointF(event->angleDelta()) / 120;
  const bool pans = preferences::wheel_pans && !event->modifiers().testFlag(Qt::ControlModifier);
  const QPointF at = event->position();
  const bool beside_rows = at.x() < frame.area.left() || at.x() > frame.area.right();
  if (beside_rows && !geometry_of_chart().scroll_bar.isEmpty()) {
    chart_.pan({0, -3 * notches.y()});
  } else if (pans || std::abs(notches.x()) > std::abs(notches.y()) ||
             event->modifiers().testFlag(Qt::ShiftModifier)) {
    chart_.pan({-(notches.x() + notches.y()) * key_pan * frame.window.x.size(), 0});
  } else if (event->modifiers().testFlag(Qt::ControlModifier) && !preferences::wheel_pans &&
             chart_.plot()->zoom() == Plot::Zoom::Separate) {
    chart_.zoom_vertically(std::pow(0.8, notches.y()), frame.value_at(event->position()).y());
  } else {
    if (chart_.plot()->zoom() == Plot::Zoom::Uniform) chart_.set_window(frame.window);
    chart_.zoom(std::pow(0.8, notches.y()), frame.value_at(event->position()));
  }
  update();
}

void ChartWidget::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) {
    event->ignore();
    return;
  }
  const Chart::Layout layout = geometry_of_chart();
  pointer_.reset();
  pressed_at_ = last_at_ = event->position();
  moved_ = false;
  choosing_range_ = ranges_allowed_ && event->modifiers().testFlag(Qt::ControlModifier);
  drag_ = Drag::None;
  for (const auto& [entry, box] : layout.legend) {
    if (box.contains(pressed_at_)) chart_.toggle_series(entry.name);
  }
  const QRectF& area = layout.plot.area;
  if (layout.overview.area.contains(pressed_at_) || layout.scroll_bar.contains(pressed_at_)) {
    drag_ = layout.scroll_bar.contains(pressed_at_) ? Drag::ScrollBar : Drag::Overview;
    mouseMoveEvent(event);
  } else if (pressed_at_.x() < with_slack(area).left() && pressed_at_.y() >= area.top() &&
             pressed_at_.y() < area.bottom()) {
    chart_.toggle_fold(layout.plot.value_at(pressed_at_).y());
  } else if (with_slack(layout.plot.area).contains(pressed_at_)) {
    drag_ = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier)
                ? Drag::Pan
                : Drag::Zoom;
  }
  update();
}

void ChartWidget::mouseMoveEvent(QMouseEvent* event) {
  if (drag_ == Drag::None) {
    hover(*event);
    return;
  }
  const Chart::Layout layout = geometry_of_chart();
  const QPointF at = event->position();
  moved_ = moved_ || (at - pressed_at_).manhattanLength() >= QApplication::startDragDistance();
  const QPointF middle(chart_.window().x.middle(), layout.plot.window.y.middle());
  if (drag_ == Drag::Overview) {
    const QPointF distance = layout.overview.value_at(at) - middle;
    const bool has_rows = chart_.plot()->lowest_row(QFontMetricsF(font())) > 0;
    chart_.pan({distance.x(), has_rows ? 0 : distance.y()});
  } else if (drag_ == Drag::ScrollBar) {
    chart_.pan({0, Frame{layout.plot.area, chart_.plot()->extent()}.value_at(at).y() - middle.y()});
  } else if (drag_ == Drag::Pan) {
    chart_.pan(layout.plot.value_at(last_at_) - layout.plot.value_at(at));
  }
  last_at_ = at;
  update();
}

void ChartWidget::hover(const QMouseEvent& event) {
  const Chart::Layout layout = geometry_of_chart();
  QString text;
  for (const auto& [entry, box] : layout.legend) {
    if (box.contains(event.position()))
      text = plain_tooltip(entry.name + "\n" + tr("Click to show or hide."));
  }
  setCursor(text.isEmpty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
  if (const std::optional<Item> item = item_at(event.position()))
    text = chart_.plot()->describe(*item);
  QToolTip::showText(event.globalPosition().toPoint(), text, this);
}

void ChartWidget::mouseReleaseEvent(QMouseEvent* event) {
  const Drag drag = std::exchange(drag_, Drag::None);
  update();
  if (drag == Drag::Zoom && moved_) {
    const Frame frame = geometry_of_chart().plot;
    const QRectF chosen = band();
    const QPointF from = frame.value_at(chosen.topLeft());
    const QPointF to = frame.value_at(chosen.bottomRight());
    if (choosing_range_) {
      Q_EMIT range_chosen(Span{from.x(), to.x()});
    } else if (chosen.width() >= 4) {
      chart_.set_window({{from.x(), to.x()}, {from.y(), to.y()}});
    }
  } else if ((drag == Drag::Zoom || drag == Drag::Pan) && !moved_) {
    if (const std::optional<Item> item = item_at(event->position())) {
      click(*item, event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier));
    }
  }
}

void ChartWidget::click(Item item, bool extend) {
  if (const std::optional<Span> span = chart_.plot()->zoom_of(item))
    chart_.set_window({*span, chart_.window().y});
  Q_EMIT item_clicked(item, extend);
}

void ChartWidget::mouseDoubleClickEvent(QMouseEvent* event) {
  const std::optional<Item> item = item_at(event->position());
  if (item && event->button() == Qt::LeftButton) {
    Q_EMIT item_activated(*item);
  } else {
    mousePressEvent(event);
  }
}

void ChartWidget::keyPressEvent(QKeyEvent* event) {
  if (event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)) {
    event->ignore();
    return;
  }
  if (point_with(*event)) {
    update();
    return;
  }
  const Window window = geometry_of_chart().plot.window;
  const int key = event->key();
  const bool up = key == Qt::Key_W || key == Qt::Key_Up;
  const bool left = key == Qt::Key_A || key == Qt::Key_Left;
  if (up || key == Qt::Key_S || key == Qt::Key_Down) {
    if (event->modifiers().testFlag(Qt::ShiftModifier)) {
      chart_.pan({0, (up ? -key_pan : key_pan) * window.y.size()});
    } else {
      if (chart_.plot()->zoom() == Plot::Zoom::Uniform) chart_.set_window(window);
      chart_.zoom(up ? key_zoom : 1 / key_zoom, {window.x.middle(), window.y.middle()});
    }
  } else if (left || key == Qt::Key_D || key == Qt::Key_Right) {
    chart_.pan({(left ? -key_pan : key_pan) * window.x.size(), 0});
  } else if ((key == Qt::Key_PageUp || key == Qt::Key_PageDown) &&
             chart_.plot()->zoom() == Plot::Zoom::Separate) {
    chart_.zoom_vertically(key == Qt::Key_PageUp ? key_zoom : 1 / key_zoom, window.y.middle());
  } else if (key == Qt::Key_Escape && ranges_allowed_) {
    range_start_.reset();
    Q_EMIT range_chosen(std::nullopt);
    event->ignore();
  } else if (key == Qt::Key_Home || key == Qt::Key_0) {
    chart_.reset_zoom();
  } else if (const auto legend = chart_.plot()->legend();
             key >= Qt::Key_1 && key <= Qt::Key_9 && key - Qt::Key_1 < std::ssize(legend)) {
    chart_.toggle_series(legend[static_cast<std::size_t>(key - Qt::Key_1)].name);
  } else {
    event->ignore();
  }
  update();
}

}  // namespace tilescope::gui
