#include "gui/charts/bar_painter.hpp"

#include <QPaintEngine>
#include <algorithm>

namespace tilescope::gui {

BarPainter::BarPainter(QPainter& painter, const QRect& strip) : painter_(painter), strip_(strip) {
  if (painter.paintEngine()->type() != QPaintEngine::Raster || strip.isEmpty()) return;
  line_ = QImage(strip.width(), 1, QImage::Format_ARGB32_Premultiplied);
  line_.fill(0);
}

void BarPainter::add(double left, double right, const QColor& colour) {
  const int from = std::clamp(static_cast<int>(left) - strip_.x(), 0, strip_.width());
  const int to = std::clamp(static_cast<int>(right) - strip_.x(), from, strip_.width());
  if (!line_.isNull()) {
    std::fill_n(reinterpret_cast<QRgb*>(line_.bits()) + from, to - from,
                qPremultiply(colour.rgba()));
  } else if (empty_ || strip_.x() + from > pending_.x() + pending_.width() || colour != colour_) {
    finish();
    pending_ = {strip_.x() + from, strip_.y(), to - from, strip_.height()};
    colour_ = colour;
  } else {
    pending_.setWidth(strip_.x() + to - pending_.x());
  }
  empty_ = false;
}

void BarPainter::finish() {
  if (std::exchange(empty_, true)) return;
  if (line_.isNull()) {
    painter_.fillRect(pending_, colour_);
  } else {
    painter_.drawImage(strip_, line_);
  }
}

}  // namespace tilescope::gui
