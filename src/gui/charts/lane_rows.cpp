#include "gui/charts/lane_rows.hpp"

#include <algorithm>
#include <cmath>

#include "gui/charts/axes.hpp"
#include "gui/charts/bar_painter.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

/// The first position from `start` on that is not `before`. Quick when that is near `start`.
template <typename Before>
std::size_t gallop(std::span<const LaneRows::Bar> bars, std::size_t start, const Before& before) {
  std::size_t step = 1;
  for (; start + step <= bars.size() && before(bars[start + step - 1]); step *= 2) start += step;
  const auto near = bars.subspan(start, std::min(step - 1, bars.size() - start));
  return start +
         static_cast<std::size_t>(std::ranges::partition_point(near, before) - near.begin());
}

}  // namespace

void LaneRows::add(QString title, bool starts_group, std::vector<Bar> bars) {
  constexpr std::int64_t unfaded_weight = std::int64_t{1} << 50;
  std::vector<std::int64_t> weights;
  weights.reserve(bars.size());
  for (const Bar& bar : bars)
    weights.push_back(static_cast<std::int64_t>(bar.span.size()) +
                      (bar.faded ? 0 : unfaded_weight));
  rows_.push_back(
      {std::move(title), starts_group, std::move(bars), RangeMaximum(std::move(weights))});
}

std::optional<std::size_t> LaneRows::Row::find(Span span, std::size_t& first) const {
  first = gallop(bars, first, [span](const Bar& bar) { return bar.span.to <= span.from; });
  const std::size_t end =
      gallop(bars, first, [span](const Bar& bar) { return bar.span.from < span.to; });
  return first == end ? std::nullopt : std::optional(weights.find(first, end));
}

void LaneRows::paint_lane(QPainter& painter, const Frame& frame, const Look& look,
                          std::size_t lane) const {
  const Row& row = rows_[lane];
  const auto top = static_cast<double>(lane);
  const QRectF strip =
      frame.visible_rect({frame.window.x, {top + 0.04, top + 0.96}}).intersected(frame.area);
  const double per_pixel = frame.window.x.size() / frame.area.width();
  const QColor faded = theme().raised;
  BarPainter bars(painter);
  std::size_t first = 0;
  for (double left = strip.left(); !strip.isEmpty() && left < strip.right();) {
    // From a little way in, so that the sliver left of the bar just drawn does not win again.
    const double from = frame.window.x.from + ((left + 0.25 - frame.area.left()) * per_pixel);
    const std::optional<std::size_t> found = row.find({from, from + (0.75 * per_pixel)}, first);
    const double right = found ? std::clamp(std::floor(frame.x_pixel(row.bars[*found].span.to)),
                                            left + 1, strip.right() + 1)
                               : left + 1;
    const QRectF rect(left, strip.top(), right - left - (right - left > 4 ? 1 : 0), strip.height());
    left = right;
    if (!found || !look.colours[row.bars[*found].style].isValid()) continue;
    const QColor& colour = row.bars[*found].faded ? faded : look.colours[row.bars[*found].style];
    bars.add(rect, colour);
    if (!look.label || rect.width() <= 14) continue;
    bars.flush();
    paint_inside(painter, rect, look.label({lane, *found}), colour);
  }
}

void LaneRows::paint(QPainter& painter, const Frame& frame, const Look& look) const {
  const QFontMetricsF font(painter.font());
  double free_from = frame.area.top() - font.height();
  for (auto lane = static_cast<std::size_t>(frame.window.y.from);
       lane < rows_.size() && static_cast<double>(lane) < frame.window.y.to; ++lane) {
    paint_lane(painter, frame, look, lane);
    const Row& row = rows_[lane];
    const double top = frame.y_pixel(static_cast<double>(lane));
    const double middle = frame.y_pixel(static_cast<double>(lane) + 0.5);
    if (row.starts_group && top > frame.area.top())
      painter.fillRect(
          QRectF(frame.area.left() - 60, std::floor(top) - 1, frame.area.width() + 60, 1),
          theme().muted);
    // The title of a group has the right of way.
    const bool crowded = 2 * (middle - top) < font.ascent();
    if (row.title.isEmpty() || middle < std::max(frame.area.top(), free_from) ||
        middle > frame.area.bottom() || (crowded && !row.starts_group))
      continue;
    painter.setPen(row.starts_group ? theme().text : theme().muted);
    painter.drawText(QPointF(frame.area.left() - 10 - font.horizontalAdvance(row.title),
                             middle + (font.ascent() / 2.5)),
                     row.title);
    free_from = middle + font.ascent() - 1;
  }
}

void LaneRows::paint_overview(QPainter& painter, const Frame& frame, const Look& look,
                              std::span<const std::size_t> lanes) const {
  const double height =
      frame.area.height() / static_cast<double>(std::max<std::size_t>(1, lanes.size()));
  double top = frame.area.top();
  for (const std::size_t lane : lanes) {
    paint_lane(painter,
               {{frame.area.left(), top, frame.area.width(), height},
                {frame.window.x, {static_cast<double>(lane), static_cast<double>(lane + 1)}}},
               {look.colours, {}}, lane);
    top += height;
  }
}

std::optional<LaneRows::Place> LaneRows::bar_at(const Frame& frame, QPointF pixel) const {
  const auto lane = static_cast<std::size_t>(std::max(0.0, frame.value_at(pixel).y()));
  if (lane >= rows_.size()) return std::nullopt;
  std::size_t first = 0;
  const QPointF slack(0.5, 0);
  const auto bar = rows_[lane].find(
      {frame.value_at(pixel - slack).x(), frame.value_at(pixel + slack).x()}, first);
  return bar ? std::optional(Place{lane, *bar}) : std::nullopt;
}

}  // namespace tilescope::gui
