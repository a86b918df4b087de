#include "gui/charts/block_painter.hpp"

#include <QPaintEngine>
#include <algorithm>

namespace tilescope::gui {

BlockPainter::BlockPainter(QPainter& painter, const QRect& area) : painter_(painter), area_(area) {
  if (painter.paintEngine()->type() != QPaintEngine::Raster) return;
  image_ = QImage(area.size(), QImage::Format_ARGB32_Premultiplied);
  image_.fill(0);
}

void BlockPainter::add(const QRect& rect, const QColor& colour) {
  const QRect shown = rect.intersected(area_);
  if (rect.isEmpty() || shown.isEmpty()) return;
  if (image_.isNull()) {
    painter_.fillRect(shown, colour);
    return;
  }
  const QRgb pixel = colour.rgb();
  QRgb* const corner =
      reinterpret_cast<QRgb*>(image_.scanLine(shown.y() - area_.y())) + (shown.x() - area_.x());
  for (std::ptrdiff_t row = 0; row < shown.height(); ++row)
    std::fill_n(corner + (row * area_.width()), shown.width(), pixel);
}

void BlockPainter::finish() {
  if (!image_.isNull()) painter_.drawImage(area_, image_);
}

}  // namespace tilescope::gui
