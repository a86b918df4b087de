#include "gui/charts/column_painter.hpp"

#include <QPaintEngine>
#include <algorithm>

namespace tilescope::gui {
namespace {

/// Viewers of SVG and PDF show hairlines between rectangles that touch, so these get one outline.
void draw_outline(QPainter& painter, const QList<QRectF>& columns, const QColor& colour) {
  QPolygonF outline;
  for (const QRectF& column : columns)
    outline << column.bottomLeft() << column.topLeft() << column.topRight() << column.bottomRight();
  std::for_each(columns.rbegin(), columns.rend(), [&](const QRectF& column) {
    outline << column.bottomRight() << column.bottomLeft();
  });
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(outline);
}

}  // namespace

ColumnPainter::ColumnPainter(QPainter& painter, const QRect& area)
    : painter_(painter), area_(area) {
  if (painter.paintEngine()->type() == QPaintEngine::Raster)
    changes_.resize(static_cast<std::size_t>(area.height()) + 1);
}

void ColumnPainter::add(const QList<QRectF>& columns, const QColor& colour) {
  if (changes_.empty()) {
    draw_outline(painter_, columns, colour);
    return;
  }
  const auto row = [this](double y) {
    return static_cast<std::size_t>(
        std::clamp(area_.y() + area_.height() - static_cast<int>(y), 0, area_.height()));
  };
  const auto column = [this](double x) {
    return std::clamp(static_cast<int>(x) - area_.x(), 0, area_.width());
  };
  const QRgb pixel = qPremultiply(colour.rgba());
  for (const QRectF& rect : columns) {
    if (rect.height() <= 0 || rect.width() <= 0) continue;
    changes_[row(rect.bottom())].push_back({column(rect.left()), column(rect.right()), pixel});
    changes_[row(rect.top())].push_back({column(rect.left()), column(rect.right()), 0});
  }
}

void ColumnPainter::finish() {
  if (changes_.empty()) return;
  QImage image(area_.size(), QImage::Format_ARGB32_Premultiplied);
  std::vector<QRgb> line(static_cast<std::size_t>(area_.width()));
  for (int row = 0; row < area_.height(); ++row) {
    for (const Change& change : changes_[static_cast<std::size_t>(row)])
      std::fill(line.begin() + change.left, line.begin() + change.right, change.colour);
    std::ranges::copy(line, reinterpret_cast<QRgb*>(image.scanLine(area_.height() - 1 - row)));
  }
  painter_.drawImage(area_, image);
}

}  // namespace tilescope::gui
