#include "gui/trace/lanes_plot.hpp"

#include <algorithm>

#include "gui/widgets/text.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

/// Items below this are steps. Runs and blocks follow, with this many for each lane.
constexpr Item lane_items = Item{1} << 32;

// The styles of bars: those of the kinds of step, then these.
constexpr std::size_t plain_style = step_kind_count;
constexpr std::size_t first_flame_style = plain_style + 1;
constexpr std::size_t flame_styles = 8;

}  // namespace

LanesPlot::LanesPlot(TimeAxis time_axis, Lanes lanes,
                     const std::optional<std::vector<ExecutedId>>& matches)
    : TimePlot(std::move(time_axis)), lanes_(std::move(lanes)) {
  for (Lane& lane : lanes_.lanes) {
    std::vector<LaneRows::Bar> bars;
    bars.reserve(lane.bars.size());
    for (const Lane::Bar& bar : lane.bars) {
      std::size_t style = plain_style;
      if (lane.has_steps()) style = static_cast<std::size_t>(trace().steps[bar.step.value].kind);
      // The same name has the same colour everywhere, so that repeats show.
      if (lane.kind == Lane::Kind::Flame)
        style = first_flame_style + (bar.label.value % flame_styles);
      bars.push_back(
          {axis().span(bar.time), static_cast<std::uint8_t>(style),
           matches && lane.has_steps() && !std::ranges::binary_search(*matches, bar.step),
           lane.has_steps() ? bar.step.value : static_cast<std::uint32_t>(bars.size())});
    }
    // The id is all that is needed of a step, and there may be millions.
    if (lane.has_steps()) lane.bars = std::vector<Lane::Bar>();
    rows_.add(qs(lane.title), lane.starts_group, std::move(bars));
  }
}

LaneRows::Look LanesPlot::look() const {
  LaneRows::Look look;
  for (std::size_t index = 0; index < step_kind_count; ++index) {
    const auto kind = static_cast<StepKind>(index);
    look.colours.push_back(is_hidden(kind_name(kind)) ? QColor() : kind_colour(kind));
  }
  look.colours.push_back(theme().selected);
  for (std::size_t index = 0; index < flame_styles; ++index)
    look.colours.push_back(theme().series((theme().name == ThemeName::Dark ? 16U : 8U) + index));
  look.label = [this](LaneRows::Place place) {
    const Lane& lane = lanes_.lanes[place.lane];
    std::string_view label = lane.has_steps() ? trace().strings[trace().steps[place.bar].name]
                                              : lanes_.labels[lane.bars[place.bar].label];
    if (lane.kind == Lane::Kind::Flame && label.find(": ") == std::string_view::npos)
      label.remove_prefix(label.rfind('/') + 1);
    return qs(label);
  };
  return look;
}

void LanesPlot::paint(QPainter& painter, const Frame& frame) const {
  rows_.paint(painter, frame, look());
  paint_marks(painter, frame);
}

void LanesPlot::paint_overview(QPainter& painter, const Frame& frame) const {
  std::vector<std::size_t> main_lanes;
  for (std::size_t index = 0; index < lanes_.lanes.size(); ++index) {
    if (lanes_.lanes[index].kind == Lane::Kind::Steps) main_lanes.push_back(index);
  }
  rows_.paint_overview(painter, frame, look(), main_lanes);
}

std::optional<Item> LanesPlot::item_at(const Frame& frame, QPointF pixel) const {
  const std::optional<LaneRows::Place> place = rows_.bar_at(frame, pixel);
  if (!place) return wait_at(frame, pixel);
  const Lane& lane = lanes_.lanes[place->lane];
  if (lane.has_steps()) return static_cast<Item>(place->bar);
  if (lane.kind == Lane::Kind::Flame) return lane.bars[place->bar].step.value;
  return (static_cast<Item>(place->lane + 1) * lane_items) + static_cast<Item>(place->bar);
}

QString LanesPlot::describe(Item item) const {
  if (item < lane_items) return TimePlot::describe(item);
  const Lane::Bar& bar = lanes_.lanes.at(static_cast<std::size_t>(item / lane_items) - 1)
                             .bars.at(static_cast<std::size_t>(item % lane_items));
  return Tooltip(qs(lanes_.labels[bar.label]))
      .add(tr("Wall time"), qs(duration_text(trace(), bar.time.to - bar.time.from)))
      .add(tr("From wall cycle"), count_text(bar.time.from))
      .html();
}

}  // namespace tilescope::gui
