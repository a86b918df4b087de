#pragma once

#include <QImage>
#include <QPainter>

namespace tilescope::gui {

/// Fills thousands of small opaque rectangles. On a screen it writes them into one image, which
/// spares a call of QPainter for each.
class BlockPainter {
 public:
  BlockPainter(QPainter& painter, const QRect& area);

  void add(const QRect& rect, const QColor& colour);
  void finish();

 private:
  QPainter& painter_;
  QRect area_;
  /// Null when drawing vectors.
  QImage image_;
};

}  // namespace tilescope::gui
