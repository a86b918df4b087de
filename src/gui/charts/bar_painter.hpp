#pragma once

#include <QPainter>

namespace tilescope::gui {

/// Fills rectangles of one row from left to right, as one where they touch and have one colour.
class BarPainter {
 public:
  explicit BarPainter(QPainter& painter) : painter_(painter) {}
  BarPainter(const BarPainter&) = delete;
  BarPainter& operator=(const BarPainter&) = delete;
  ~BarPainter() { flush(); }

  void add(const QRectF& rect, const QColor& colour) {
    if (pending_.isEmpty() || rect.left() > pending_.right() || colour != colour_) {
      flush();
      pending_ = rect;
      colour_ = colour;
    }
    pending_.setRight(rect.right());
  }

  /// Call it before drawing on top.
  void flush() {
    if (!pending_.isEmpty()) painter_.fillRect(pending_.toRect(), colour_);
    pending_ = {};
  }

 private:
  QPainter& painter_;
  QRectF pending_;
  QColor colour_;
};

}  // namespace tilescope::gui
