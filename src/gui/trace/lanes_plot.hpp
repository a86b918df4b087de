#pragma once

#include "gui/charts/lane_rows.hpp"
#include "gui/trace/time_plot.hpp"
#include "tilescope/analysis/trace/trace_pictures.hpp"
#include "tilescope/present/lanes.hpp"

namespace tilescope::gui {

/// A trace's runs, steps and blocks as lanes.
class LanesPlot : public TimePlot {
 public:
  /// With `matches`, which ascend, all other steps are faded.
  LanesPlot(TimeAxis axis, Lanes lanes, const std::optional<std::vector<ExecutedId>>& matches);

  [[nodiscard]] Window extent() const override {
    return {time_extent(), {0, std::max(6.0, static_cast<double>(rows_.size()))}};
  }
  /// Any more lanes would be too thin to label.
  [[nodiscard]] Window start() const override { return {time_extent(), {0, 18}}; }
  void paint(QPainter& painter, const Frame& frame) const override;
  void paint_overview(QPainter& painter, const Frame& frame) const override;
  [[nodiscard]] std::optional<Item> item_at(const Frame& frame, QPointF pixel) const override;
  [[nodiscard]] QString describe(Item item) const override;

 private:
  [[nodiscard]] LaneRows::Look look() const;

  Lanes lanes_;
  LaneRows rows_;
};

}  // namespace tilescope::gui
