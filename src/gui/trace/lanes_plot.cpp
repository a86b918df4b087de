#include "gui/trace/lanes_plot.hpp"

#include <algorithm>
#include <cmath>

#include "gui/charts/axes.hpp"
#include "gui/widgets/text.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {

LanesPlot::LanesPlot(TimeAxis time_axis, Lanes lanes,
                     const std::optional<std::vector<ExecutedId>>& matches)
    : TimePlot(std::move(time_axis)), lanes_(std::move(lanes)) {
  constexpr std::int64_t match_weight = std::int64_t{1} << 50;
  for (const Lane& lane : lanes_.lanes) {
    Row& row = rows_.emplace_back();
    std::vector<std::int64_t> weights;
    weights.reserve(lane.bars.size());
    for (const Lane::Bar& bar : lane.bars) {
      row.spans.push_back(axis().span(bar.time));
      row.faded.push_back(matches && lane.kind == Lane::Kind::Steps &&
                          !std::ranges::binary_search(*matches, bar.step));
      weights.push_back(static_cast<std::int64_t>(row.spans.back().size()) +
                        (row.faded.back() ? 0 : match_weight));
    }
    row.weights = RangeMaximum(std::move(weights));
  }
}

std::optional<std::size_t> LanesPlot::bar_between(const Frame& frame, std::size_t lane, double left,
                                                  double right) const {
  const std::vector<Span>& spans = rows_[lane].spans;
  const auto first = std::ranges::upper_bound(spans, frame.value_at({left, 0}).x(), {}, &Span::to);
  const auto end =
      std::ranges::lower_bound(first, spans.end(), frame.value_at({right, 0}).x(), {}, &Span::from);
  if (first == end) return std::nullopt;
  return rows_[lane].weights.find(static_cast<std::size_t>(first - spans.begin()),
                                  static_cast<std::size_t>(end - spans.begin()));
}

void LanesPlot::paint_lane(QPainter& painter, const Frame& frame, std::size_t index,
                           bool labelled) const {
  const Lane& lane = lanes_.lanes[index];
  const auto top = static_cast<double>(index);
  const QRectF strip =
      frame.visible_rect({frame.window.x, {top + 0.04, top + 0.96}}).intersected(frame.area);
  std::array<bool, step_kind_count> hidden{};
  for (std::size_t kind = 0; kind < step_kind_count; ++kind)
    hidden.at(kind) = is_hidden(kind_name(static_cast<StepKind>(kind)));
  for (double left = strip.left(); !strip.isEmpty() && left < strip.right();) {
    // From a little way in, so that the sliver left of the bar just drawn does not win again.
    const std::optional<std::size_t> found = bar_between(frame, index, left + 0.25, left + 1);
    const double right = found
                             ? std::clamp(std::floor(frame.x_pixel(rows_[index].spans[*found].to)),
                                          left + 1, strip.right() + 1)
                             : left + 1;
    const QRectF rect(left, strip.top(), right - left - (right - left > 4 ? 1 : 0), strip.height());
    left = right;
    if (!found) continue;
    const Lane::Bar& bar = lane.bars[*found];
    std::string_view label = lanes_.labels[bar.label];
    QColor colour = theme().selected;
    if (lane.kind == Lane::Kind::Steps) {
      const Trace::Step& step = trace().steps[bar.step.value];
      if (hidden.at(static_cast<std::size_t>(step.kind))) continue;
      label = trace().strings[step.name];
      colour = rows_[index].faded[*found] ? theme().raised : kind_colour(step.kind);
    } else if (lane.kind == Lane::Kind::Flame) {
      // The same name has the same colour everywhere, so that repeats show.
      colour = theme().series((theme().name == ThemeName::Dark ? 16U : 8U) + (bar.label.value % 8));
    }
    painter.fillRect(rect, colour);
    if (labelled && rect.width() > 24)
      paint_inside(painter, rect,
                   qs(lane.kind == Lane::Kind::Flame && !label.empty() &&
                              label.find(": ") == std::string_view::npos
                          ? label.substr(label.rfind('/') + 1)
                          : label),
                   colour);
  }
}

void LanesPlot::paint(QPainter& painter, const Frame& frame) const {
  const QFontMetricsF font(painter.font());
  for (auto index = static_cast<std::size_t>(frame.window.y.from);
       index < lanes_.lanes.size() && static_cast<double>(index) < frame.window.y.to; ++index) {
    paint_lane(painter, frame, index, true);
    const QString title = qs(lanes_.lanes[index].title);
    const double top = frame.y_pixel(static_cast<double>(index));
    const double middle = frame.y_pixel(static_cast<double>(index) + 0.5);
    const bool starts_group = title.startsWith("IPU");
    if (middle < frame.area.top() || middle > frame.area.bottom() ||
        (!starts_group && 2 * (middle - top) < font.ascent()))
      continue;
    painter.setPen(starts_group ? theme().text : theme().muted);
    painter.drawText(QPointF(frame.area.left() - 10 - font.horizontalAdvance(title),
                             middle + (font.ascent() / 2.5)),
                     title);
    if (starts_group && top > frame.area.top())
      painter.fillRect(
          QRectF(frame.area.left() - 60, std::floor(top) - 1, frame.area.width() + 60, 1),
          theme().muted);
  }
  paint_marks(painter, frame);
}

void LanesPlot::paint_overview(QPainter& painter, const Frame& frame) const {
  std::vector<std::size_t> main_lanes;
  for (std::size_t index = 0; index < lanes_.lanes.size(); ++index) {
    if (lanes_.lanes[index].kind == Lane::Kind::Steps && lanes_.lanes[index].title != "host")
      main_lanes.push_back(index);
  }
  const double height = frame.area.height() / static_cast<double>(main_lanes.size());
  double top = frame.area.top();
  for (const std::size_t index : main_lanes) {
    paint_lane(painter,
               {{frame.area.left(), top, frame.area.width(), height},
                {frame.window.x, {static_cast<double>(index), static_cast<double>(index + 1)}}},
               index, false);
    top += height;
  }
}

std::optional<Item> LanesPlot::item_at(const Frame& frame, QPointF pixel) const {
  const auto lane = static_cast<std::size_t>(std::max(0.0, frame.value_at(pixel).y()));
  const bool has_steps =
      lane < lanes_.lanes.size() && (lanes_.lanes[lane].kind == Lane::Kind::Steps ||
                                     lanes_.lanes[lane].kind == Lane::Kind::Flame);
  const std::optional<std::size_t> bar =
      has_steps ? bar_between(frame, lane, pixel.x() - 0.5, pixel.x() + 0.5) : std::nullopt;
  return bar ? std::optional<Item>(lanes_.lanes[lane].bars[*bar].step.value)
             : wait_at(frame, pixel);
}

}  // namespace tilescope::gui
