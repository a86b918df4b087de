#include "gui/layers/layers_plot.hpp"

#include <cmath>

#include "gui/charts/axes.hpp"
#include "gui/layers/layer_panes.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

constexpr double whole_share = 1e6;

}  // namespace

LayersPlot::LayersPlot(Layers layers, CoreId core, std::uint32_t inference)
    : layers_(std::move(layers)),
      shown_(layers_.layers_of(core, inference)),
      first_(shown_.empty() ? 0 : shown_.data() - layers_.log->layers.data()) {
  for (std::size_t row = 0; row <= counted_unit_count; ++row) {
    std::vector<std::int64_t> values;
    values.reserve(shown_.size());
    for (const Layer& layer : shown_)
      values.push_back(row == 0 ? layer.cycles
                                : std::llround(unit_share(layer, static_cast<EngineKind>(row - 1)) *
                                               whole_share));
    rows_.emplace_back(std::move(values));
  }
}

double LayersPlot::top_of(std::size_t row) const {
  return std::max(static_cast<double>(rows_[row].largest()), row == 0 ? 1 : whole_share);
}

void LayersPlot::paint_row(QPainter& painter, const Frame& frame, std::size_t row) const {
  const double width = frame.area.width() / frame.window.x.size();
  const auto together = static_cast<std::size_t>(std::ceil(1 / width));
  const double top = top_of(row);
  const auto end = std::min(shown_.size(), static_cast<std::size_t>(std::ceil(frame.window.x.to)));
  for (auto first = static_cast<std::size_t>(frame.window.x.from) / together * together;
       first < end; first += together) {
    const std::size_t tallest = rows_[row].find(first, std::min(shown_.size(), first + together));
    const std::optional<EngineKind> unit =
        row == 0 ? bounding_unit(shown_[tallest]) : static_cast<EngineKind>(row - 1);
    if (rows_[row][tallest] == 0 || is_hidden(unit ? engine_name(*unit) : tr("Waiting"))) continue;
    const QRectF rect =
        frame.visible_rect({{static_cast<double>(first), static_cast<double>(first + together)},
                            {1 - (static_cast<double>(rows_[row][tallest]) / top), 1}});
    painter.fillRect(rect.adjusted(0, 0, width > 4 ? -1 : 0, 0).intersected(frame.area),
                     engine_colour(unit));
  }
}

void LayersPlot::paint(QPainter& painter, const Frame& frame) const {
  constexpr double gap = 5;
  constexpr double first_row_units = 2.5;
  const QFontMetricsF font(painter.font());
  for (const Item item : selected()) {
    if (item >= first_ && item < first_ + std::ssize(shown_))
      painter.fillRect(
          frame.visible_rect(bounds_of(item)).adjusted(-1, 0, 0, 0).intersected(frame.area),
          theme().selected);
  }
  const double unit =
      (frame.area.height() - (gap * counted_unit_count)) / (first_row_units + counted_unit_count);
  double top = frame.area.top();
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const QRectF area(frame.area.left(), std::floor(top), frame.area.width(),
                      std::floor(row == 0 ? first_row_units * unit : unit));
    top += (row == 0 ? first_row_units * unit : unit) + gap;
    painter.fillRect(QRectF(area.left(), area.top(), area.width(), 1), theme().grid);
    paint_row(painter, {area, frame.window}, row);
    painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme().border);
    const QString title = row == 0 ? tr("Cycles") : engine_name(static_cast<EngineKind>(row - 1));
    painter.setPen(theme().text);
    painter.drawText(QPointF(area.left() - 10 - font.horizontalAdvance(title),
                             area.center().y() + (font.ascent() / 2.5)),
                     title);
    painter.setPen(theme().muted);
    painter.drawText(QPointF(area.right() + 6, area.top() + (font.ascent() / 1.5)),
                     row == 0 ? qs(format_rounded(rows_[0].largest()))
                              : QString("%1%").arg(std::round(top_of(row) / whole_share * 100)));
  }
  paint_x_axis(painter, {frame.area, {{frame.window.x.from, frame.window.x.to - 1e-6}, {}}},
               AxisUnit::Index, tr("Layer"), 0.5);
}

std::vector<LegendEntry> LayersPlot::legend() const {
  return engine_legend(counted_unit_count);
}

std::optional<Item> LayersPlot::item_at(const Frame& frame, QPointF pixel) const {
  if (shown_.empty()) return std::nullopt;
  const auto at = [&](double offset) {
    return static_cast<std::size_t>(std::clamp(frame.value_at(pixel + QPointF(offset, 0)).x(), 0.0,
                                               static_cast<double>(shown_.size() - 1)));
  };
  return first_ + static_cast<Item>(rows_[0].find(at(-0.5), at(0.5) + 1));
}

QString LayersPlot::describe(Item item) const {
  return layer_tooltip(layers_, {static_cast<std::uint32_t>(item)});
}

Window LayersPlot::bounds_of(Item item) const {
  if (item < first_ || item >= first_ + std::ssize(shown_)) return extent();
  return {{static_cast<double>(item - first_), static_cast<double>(item - first_ + 1)}, {0, 1}};
}

}  // namespace tilescope::gui
