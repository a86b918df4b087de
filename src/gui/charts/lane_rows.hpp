#pragma once

#include <functional>
#include <span>

#include "gui/charts/plot.hpp"

namespace tilescope::gui {

/// Lanes of bars over time, the i-th of those shown at y = i. Where bars share a pixel, the longest
/// that is not faded is drawn and picked, so a frame costs what its pixels cost.
class LaneRows {
 public:
  struct Bar {
    Span span;
    /// An index into the colours that it is painted with.
    std::uint8_t style = 0;
    bool faded = false;
    /// Whatever tells the plot which one it is. It comes back in a Place.
    std::uint32_t index = 0;
  };
  struct Place {
    std::size_t lane = 0;
    std::size_t bar = 0;
  };
  struct Look {
    /// By style. Bars of an invalid colour are left out.
    std::vector<QColor> colours;
    std::function<QString(Place)> label;
  };

  /// `bars` ascend and never overlap. `title` is empty for a lane that continues the one above.
  void add(QString title, bool starts_group, std::vector<Bar> bars);

  /// Shows these lanes alone, in this order. At first all are shown.
  void show_only(std::vector<std::size_t> lanes) { shown_ = std::move(lanes); }
  void set_title(std::size_t lane, QString title) { rows_.at(lane).title = std::move(title); }

  /// Of the lanes that are shown.
  [[nodiscard]] std::size_t size() const { return shown_.size(); }
  [[nodiscard]] std::optional<std::size_t> lane_at(double y) const;
  /// The bars of a lane, as they were added.
  [[nodiscard]] std::span<const Bar> bars_of(std::size_t lane) const {
    return rows_.at(lane).levels.front().bars;
  }
  /// With the titles, left of the area.
  void paint(QPainter& painter, const Frame& frame, const Look& look) const;
  void paint_overview(QPainter& painter, const Frame& frame, const Look& look,
                      std::span<const std::size_t> lanes) const;
  [[nodiscard]] std::optional<Place> bar_at(const Frame& frame, QPointF pixel) const;

 private:
  struct Row {
    QString title;
    bool starts_group = false;
    /// All bars, and then ever fewer: those that can win a pixel of `resolution` or more.
    struct Level {
      double resolution = 0;
      std::vector<Bar> bars;
    };
    std::vector<Level> levels;

    [[nodiscard]] std::span<const Bar> bars_for(const Frame& frame) const;
  };

  void paint_lane(QPainter& painter, const Frame& frame, const Look& look, std::size_t lane,
                  double top) const;

  std::vector<Row> rows_;
  std::vector<std::size_t> shown_;
};

}  // namespace tilescope::gui
