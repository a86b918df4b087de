#pragma once

#include <QImage>

#include "gui/trace/time_plot.hpp"
#include "tilescope/model/target.hpp"

namespace tilescope::gui {

/// The bulk-synchronous picture: a row for each tile, coloured by what it is doing.
class TilesPlot : public TimePlot {
 public:
  TilesPlot(TimeAxis axis, TileRange tiles) : TimePlot(std::move(axis)), tiles_(tiles) {}

  [[nodiscard]] Window extent() const override {
    return {time_extent(),
            {static_cast<double>(tiles_.first.value), static_cast<double>(tiles_.end.value)}};
  }
  [[nodiscard]] double narrowest() const override { return 2; }
  void paint(QPainter& painter, const Frame& frame) const override;
  void paint_overview(QPainter& painter, const Frame& frame) const override {
    std::ignore = paint_tiles(painter, frame);
  }
  [[nodiscard]] std::optional<Item> item_at(const Frame& frame, QPointF pixel) const override;

 private:
  /// Returns whether every tile and step was looked at.
  bool paint_tiles(QPainter& painter, const Frame& frame) const;

  TileRange tiles_;
};

}  // namespace tilescope::gui
