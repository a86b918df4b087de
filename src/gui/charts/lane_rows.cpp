#include "gui/charts/lane_rows.hpp"

#include <algorithm>
#include <cmath>

#include "gui/charts/axes.hpp"
#include "gui/charts/bar_painter.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

using Bar = LaneRows::Bar;

bool beats(const Bar& bar, const Bar& other) {
  return bar.faded != other.faded ? other.faded : bar.span.size() > other.span.size();
}

/// The best of the bars that start in each stretch of `resolution`, and every longer bar.
template <typename Keep>
void thin(std::span<const Bar> bars, double resolution, const Keep& keep) {
  for (auto bar = bars.begin(); bar != bars.end();) {
    const double end = (std::floor(bar->span.from / resolution) + 1) * resolution;
    const Bar* best = &*bar++;
    for (; bar != bars.end() && bar->span.from < end && bar->span.size() < resolution; ++bar) {
      if (beats(*bar, *best)) best = &*bar;
    }
    keep(*best);
  }
}

/// Drops the bars that end before `span`.
void skip_to(std::span<const Bar>& bars, Span span) {
  bars = {std::ranges::upper_bound(bars, span.from, {}, [](const Bar& bar) { return bar.span.to; }),
          bars.end()};
}

/// The bar that stands for those within `span`, which is at or just after the first of `bars`.
const Bar* best_in(std::span<const Bar>& bars, Span span) {
  while (!bars.empty() && bars.front().span.to <= span.from) bars = bars.subspan(1);
  const Bar* best = nullptr;
  for (auto bar = bars.begin(); bar != bars.end() && bar->span.from < span.to; ++bar) {
    if (best == nullptr || beats(*bar, *best)) best = &*bar;
  }
  return best;
}

}  // namespace

void LaneRows::add(QString title, bool starts_group, std::vector<Bar> bars) {
  constexpr std::size_t few_bars = 1024;

  Row row{std::move(title), starts_group, {}};
  row.levels.push_back({0, std::move(bars)});
  // A level is kept only if it is much smaller, so that all take little more than the first.
  for (int power = 4; row.levels.back().bars.size() > few_bars && power < 64; ++power) {
    const double resolution = std::ldexp(1, power);
    const std::vector<Bar>& finer = row.levels.back().bars;
    std::size_t count = 0;
    thin(finer, resolution, [&](const Bar&) { ++count; });
    if (count * 3 > finer.size()) continue;
    std::vector<Bar> coarser;
    coarser.reserve(count);
    thin(finer, resolution, [&](const Bar& bar) { coarser.push_back(bar); });
    row.levels.push_back({resolution, std::move(coarser)});
  }
  shown_.push_back(rows_.size());
  rows_.push_back(std::move(row));
}

std::optional<std::size_t> LaneRows::lane_at(double y) const {
  const auto position = static_cast<std::size_t>(std::max(0.0, y));
  return position < shown_.size() ? std::optional(shown_[position]) : std::nullopt;
}

std::span<const Bar> LaneRows::Row::bars_for(const Frame& frame) const {
  // Finer than the part of a pixel that is looked at, so that busy time shows no holes.
  const double resolution = frame.window.x.size() / frame.area.width() / 2;
  return std::prev(std::ranges::upper_bound(levels, resolution, {}, &Level::resolution))->bars;
}

void LaneRows::paint_lane(QPainter& painter, const Frame& frame, const Look& look, std::size_t lane,
                          double top) const {
  const QRectF strip =
      frame.visible_rect({frame.window.x, {top + 0.04, top + 0.96}}).intersected(frame.area);
  const double per_pixel = frame.window.x.size() / frame.area.width();
  const auto colour_of = [&, faded = theme().raised](const Bar& bar) {
    return bar.faded ? faded : look.colours[bar.style];
  };
  std::span<const Bar> bars = rows_[lane].bars_for(frame);
  skip_to(bars, frame.window.x);
  const bool has_labels = look.label && strip.height() > 8;
  BarPainter fill(painter, strip.toRect());
  std::vector<std::pair<QRectF, const Bar*>> labelled;
  for (double left = strip.left(); !strip.isEmpty() && !bars.empty() && left < strip.right();) {
    // From a little way in, so that the sliver left of the bar just drawn does not win again.
    const double from = frame.window.x.from + ((left + 0.25 - frame.area.left()) * per_pixel);
    const Bar* bar = best_in(bars, {from, from + (0.75 * per_pixel)});
    const double right = bar != nullptr ? std::clamp(std::floor(frame.x_pixel(bar->span.to)),
                                                     left + 1, strip.right() + 1)
                                        : left + 1;
    const QRectF rect(left, strip.top(), right - left - (right - left > 4 ? 1 : 0), strip.height());
    left = right;
    if (bar == nullptr || !look.colours[bar->style].isValid()) continue;
    fill.add(rect.left(), rect.right(), colour_of(*bar));
    if (has_labels && rect.width() > 14) labelled.emplace_back(rect, bar);
  }
  fill.finish();
  // By the height before rounding, so that all lanes have labels or none has. A lane that is partly
  // out of view has none.
  const QRectF exact = frame.rect_of({frame.window.x, {top + 0.02, top + 0.98}});
  if (exact.intersected(frame.area).height() < exact.height() - 2) return;
  for (const auto& [rect, bar] : labelled)
    paint_path_inside(painter, {rect.left(), exact.top(), rect.width(), exact.height()},
                      look.label({lane, bar->index}), colour_of(*bar));
}

void LaneRows::paint(QPainter& painter, const Frame& frame, const Look& look) const {
  const QFontMetricsF font(painter.font());
  for (auto position = static_cast<std::size_t>(frame.window.y.from);
       position < shown_.size() && static_cast<double>(position) < frame.window.y.to; ++position) {
    const auto y = static_cast<double>(position);
    paint_lane(painter, frame, look, shown_[position], y);
    const Row& row = rows_[shown_[position]];
    const double top = frame.y_pixel(y);
    const double middle = frame.y_pixel(y + 0.5);
    if (row.starts_group && top > frame.area.top())
      painter.fillRect(
          QRectF(frame.area.left() - 60, std::floor(top) - 1, frame.area.width() + 60, 1),
          theme().border);
    if (row.title.isEmpty() || middle < frame.area.top() + (font.ascent() / 4) ||
        middle > frame.area.bottom() - (font.ascent() / 4))
      continue;
    painter.setPen(row.starts_group ? theme().text : theme().muted);
    painter.drawText(QPointF(frame.area.left() - 10 - font.horizontalAdvance(row.title),
                             middle + (font.ascent() / 2.5)),
                     row.title);
  }
}

void LaneRows::paint_overview(QPainter& painter, const Frame& frame, const Look& look,
                              std::span<const std::size_t> lanes) const {
  const double height =
      frame.area.height() / static_cast<double>(std::max<std::size_t>(1, lanes.size()));
  double top = frame.area.top();
  for (const std::size_t lane : lanes) {
    paint_lane(painter,
               {{frame.area.left(), top, frame.area.width(), height}, {frame.window.x, {0, 1}}},
               {look.colours, {}}, lane, 0);
    top += height;
  }
}

std::optional<LaneRows::Place> LaneRows::bar_at(const Frame& frame, QPointF pixel) const {
  const std::optional<std::size_t> lane = lane_at(frame.value_at(pixel).y());
  if (!lane) return std::nullopt;
  const QPointF slack(0.5, 0);
  const Span span{frame.value_at(pixel - slack).x(), frame.value_at(pixel + slack).x()};
  std::span<const Bar> bars = rows_[*lane].bars_for(frame);
  skip_to(bars, span);
  const Bar* bar = best_in(bars, span);
  return bar != nullptr ? std::optional(Place{*lane, bar->index}) : std::nullopt;
}

}  // namespace tilescope::gui
