#pragma once

#include "gui/charts/range_maximum.hpp"
#include "gui/trace/time_plot.hpp"
#include "tilescope/analysis/trace_pictures.hpp"

namespace tilescope::gui {

/// Lanes of bars over time. Where bars share a pixel, a match of the search is drawn, or else the
/// longest; so a frame costs what its pixels cost.
class LanesPlot : public TimePlot {
 public:
  /// With `matches`, which ascend, all other steps are faded.
  LanesPlot(TimeAxis axis, Lanes lanes, const std::optional<std::vector<ExecutedId>>& matches);

  [[nodiscard]] Window extent() const override {
    return {time_extent(), {0, std::max(6.0, static_cast<double>(lanes_.lanes.size()))}};
  }
  /// Any more lanes would be too thin to label.
  [[nodiscard]] Window start() const override { return {time_extent(), {0, 18}}; }
  void paint(QPainter& painter, const Frame& frame) const override;
  void paint_overview(QPainter& painter, const Frame& frame) const override;
  [[nodiscard]] std::optional<Item> item_at(const Frame& frame, QPointF pixel) const override;

 private:
  struct Row {
    /// Each bar's place on the axis.
    std::vector<Span> spans;
    std::vector<bool> faded;
    RangeMaximum weights;
  };

  /// The bar that stands for those between two pixels.
  [[nodiscard]] std::optional<std::size_t> bar_between(const Frame& frame, std::size_t lane,
                                                       double left, double right) const;
  void paint_lane(QPainter& painter, const Frame& frame, std::size_t index, bool labelled) const;

  Lanes lanes_;
  std::vector<Row> rows_;
};

}  // namespace tilescope::gui
