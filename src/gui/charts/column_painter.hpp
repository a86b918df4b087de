#pragma once

#include <QImage>
#include <QPainter>

namespace tilescope::gui {

/// Fills the stacked columns of a chart. On a screen, a thousand thin rectangles cost what their
/// heights add up to, so it draws them row by row into one image, which costs the same for any
/// data.
class ColumnPainter {
 public:
  /// Rectangles are on whole pixels within `area`.
  ColumnPainter(QPainter& painter, const QRect& area);

  /// One series. Each rectangle stands on the one at its place in the series before.
  void add(const QList<QRectF>& columns, const QColor& colour);
  void finish();

 private:
  /// From one row upwards, these pixels have this colour.
  struct Change {
    int left = 0;
    int right = 0;
    QRgb colour = 0;
  };

  QPainter& painter_;
  QRect area_;
  /// By row, from the bottom. Empty when drawing vectors.
  std::vector<std::vector<Change>> changes_;
};

}  // namespace tilescope::gui
