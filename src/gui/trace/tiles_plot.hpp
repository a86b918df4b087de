#pragma once

#include <QImage>

#include "analysis/trace/trace_pictures.hpp"
#include "gui/trace/time_plot.hpp"

namespace tilescope::gui {

/// The bulk-synchronous picture: a row for each tile, coloured by what it is doing.
class TilesPlot : public TimePlot {
 public:
  /// Called while painting, when the picture drawn was thinned.
  using Thinned = std::function<void(const TilePictureQuery&)>;

  TilesPlot(TimeAxis axis, std::shared_ptr<const TileCheckpoints> checkpoints, TileRange tiles,
            Thinned thinned)
      : TimePlot(std::move(axis)),
        checkpoints_(std::move(checkpoints)),
        tiles_(tiles),
        thinned_(std::move(thinned)) {}

  [[nodiscard]] const std::shared_ptr<const TileCheckpoints>& checkpoints() const {
    return checkpoints_;
  }
  /// It is drawn in place of the quick one for as long as the query is the same.
  void set_complete_picture(TilePictureQuery query, TilePicture picture) {
    complete_ = {std::move(query), std::move(picture)};
  }

  [[nodiscard]] Window extent() const override {
    return {time_extent(),
            {static_cast<double>(tiles_.first.value), static_cast<double>(tiles_.end.value)}};
  }
  [[nodiscard]] double narrowest() const override { return 2; }
  void paint(QPainter& painter, const Frame& frame) const override;
  [[nodiscard]] std::optional<Item> item_at(const Frame& frame, QPointF pixel) const override;

 private:
  /// Returns the query, if its picture was thinned.
  std::optional<TilePictureQuery> paint_tiles(QPainter& painter, const Frame& frame) const;

  std::shared_ptr<const TileCheckpoints> checkpoints_;
  TileRange tiles_;
  Thinned thinned_;
  std::pair<TilePictureQuery, TilePicture> complete_;
};

}  // namespace tilescope::gui
