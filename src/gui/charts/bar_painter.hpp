#pragma once

#include <QImage>
#include <QPainter>

namespace tilescope::gui {

/// Fills bars of one height from left to right. On a screen they go into one line of pixels, which
/// is stretched over the strip; as vectors, those that touch and have one colour are joined.
class BarPainter {
 public:
  BarPainter(QPainter& painter, const QRect& strip);

  /// Pixels [left, right).
  void add(double left, double right, const QColor& colour);
  void finish();

 private:
  QPainter& painter_;
  QRect strip_;
  /// Null when drawing vectors.
  QImage line_;
  bool empty_ = true;
  QRect pending_;
  QColor colour_;
};

}  // namespace tilescope::gui
