#include "gui/trace/tiles_plot.hpp"

#include <cmath>

#include "gui/charts/axes.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {

std::optional<TilePictureQuery> TilesPlot::paint_tiles(QPainter& painter,
                                                       const Frame& frame) const {
  const TileRange shown{
      {static_cast<std::uint32_t>(frame.window.y.from)},
      {std::min(tiles_.end.value, static_cast<std::uint32_t>(std::ceil(frame.window.y.to)))}};
  const int columns = static_cast<int>(frame.area.width());
  const int rows = std::min(static_cast<int>(shown.size()), static_cast<int>(frame.area.height()));
  std::vector<double> edges(static_cast<std::size_t>(columns) + 1);
  for (std::size_t i = 0; i < edges.size(); ++i)
    edges[i] = axis().wall(frame.value_at({frame.area.left() + static_cast<double>(i), 0}).x());
  const TilePictureQuery query{shown, static_cast<std::size_t>(rows), std::move(edges)};
  const TilePicture picture =
      query == complete_.first
          ? complete_.second
          : picture_tiles(*axis().timeline, *checkpoints_, query, Effort::Quick);

  QImage image(picture.cells.data(), columns, rows, columns, QImage::Format_Indexed8);
  QList<QRgb> colours(256, theme().surface.rgb());
  for (std::size_t index = 0; index < step_kind_count; ++index) {
    const auto kind = static_cast<StepKind>(index);
    if (!is_hidden(kind_name(kind)))
      colours[static_cast<qsizetype>(index)] = kind_colour(kind).rgb();
  }
  image.setColorTable(colours);
  painter.save();
  painter.setClipRect(frame.area);
  painter.drawImage(frame.rect_of({frame.window.x,
                                   {static_cast<double>(shown.first.value),
                                    static_cast<double>(shown.end.value)}}),
                    image.convertToFormat(QImage::Format_RGB32));
  painter.restore();
  return picture.thinned ? std::optional(query) : std::nullopt;
}

void TilesPlot::paint(QPainter& painter, const Frame& frame) const {
  const std::optional<TilePictureQuery> thinned = paint_tiles(painter, frame);
  const QFontMetricsF font(painter.font());
  painter.setPen(theme().muted);
  for (const Tick& tick :
       make_ticks({std::max(0.0, frame.window.y.from - 0.5), frame.window.y.to - 0.5},
                  frame.area.height() / (2 * font.height()), AxisUnit::Index)) {
    const QString label = tr("Tile %1").arg(tick.label);
    const double baseline = frame.y_pixel(tick.value + 0.5) + (font.ascent() / 2.5);
    if (baseline < frame.area.bottom())
      painter.drawText(QPointF(frame.area.left() - 10 - font.horizontalAdvance(label), baseline),
                       label);
  }
  paint_marks(painter, frame);
  if (!thinned) return;
  paint_tag(painter, frame.area.bottomRight(), tr("Thinned: not every tile is drawn"),
            theme().muted, frame.area);
  thinned_(*thinned);
}

std::optional<Item> TilesPlot::item_at(const Frame& frame, QPointF pixel) const {
  if (const std::optional<Item> wait = wait_at(frame, pixel)) return wait;
  const QPointF at = frame.value_at(pixel);
  const std::optional<ExecutedId> step =
      step_at(*axis().timeline, *checkpoints_, {static_cast<std::uint32_t>(std::max(0.0, at.y()))},
              static_cast<Cycles>(axis().wall(at.x())));
  return step ? std::optional<Item>(step->value) : std::nullopt;
}

}  // namespace tilescope::gui
