#pragma once

#include <QWidget>

#include "gui/charts/chart.hpp"

namespace tilescope::gui {

/// Shows a Chart, and turns the mouse and keys into zooming, panning and picking.
class ChartWidget : public QWidget {
  Q_OBJECT

 public:
  ChartWidget();

  /// Call update() after changing it.
  [[nodiscard]] Chart& chart() { return chart_; }
  [[nodiscard]] Chart::Layout geometry_of_chart() const { return chart_.lay_out(rect(), font()); }

  /// Where the keys J, K, L and I point.
  [[nodiscard]] QPointF pointer() const;

  /// Ctrl and a drag then choose a range, and Escape clears it.
  void allow_ranges() { ranges_allowed_ = true; }

 Q_SIGNALS:
  /// The user has zoomed or panned.
  void zoomed();
  void range_chosen(std::optional<tilescope::gui::Span> span);
  /// `extend` is set when Ctrl or Shift was held.
  void item_clicked(tilescope::gui::Item item, bool extend);
  void item_activated(tilescope::gui::Item item);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Drag : std::uint8_t { None, Zoom, Pan, Overview, ScrollBar };

  [[nodiscard]] std::optional<Item> item_at(QPointF position) const;
  [[nodiscard]] QRectF band() const;
  void hover(const QMouseEvent& event);
  void click(Item item, bool extend);
  /// The keys that stand in for the mouse. Returns whether it was one of them.
  bool point_with(const QKeyEvent& event);

  /// To the next item that way, if there is one.
  void move_pointer(QPointF step);

  Chart chart_;
  Drag drag_ = Drag::None;
  bool moved_ = false;
  bool ranges_allowed_ = false;
  bool choosing_range_ = false;
  QPointF pressed_at_;
  QPointF last_at_;
  /// The keyboard's pointer, once it has been used.
  std::optional<QPointF> pointer_;
  /// Where a range that is being chosen with the keyboard starts, in the plot's coordinates.
  std::optional<double> range_start_;
  bool focus_from_keyboard_ = false;
};

}  // namespace tilescope::gui
