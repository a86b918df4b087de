#include "gui/summary/phase_plot.hpp"

#include "gui/charts/axes.hpp"
#include "gui/widgets/text.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {

PhasePlot::PhasePlot(std::vector<CompilerPhase> phases) : phases_(std::move(phases)) {
  for (const CompilerPhase& phase : phases_) {
    extent_.x.to = std::max(extent_.x.to, static_cast<double>(phase.start_us + phase.duration_us));
    levels_ = std::max(levels_, phase.depth + 1);
  }
  extent_.y.to = std::max(levels_, 4U);
}

Window PhasePlot::bounds_of(Item item) const {
  const CompilerPhase& phase = phases_.at(static_cast<std::size_t>(item));
  return {{static_cast<double>(phase.start_us),
           static_cast<double>(phase.start_us + phase.duration_us)},
          {phase.depth + 0.04, phase.depth + 0.96}};
}

QRectF PhasePlot::rect_of(const Frame& frame, Item item) const {
  if (is_hidden(level_name(phases_.at(static_cast<std::size_t>(item)).depth))) return {};
  return frame.visible_rect(bounds_of(item)).intersected(frame.area);
}

void PhasePlot::paint(QPainter& painter, const Frame& frame) const {
  for (Item item = 0; item < std::ssize(phases_); ++item) {
    const CompilerPhase& phase = phases_[static_cast<std::size_t>(item)];
    const QRectF rect = rect_of(frame, item);
    const QColor colour = theme().series(phase.depth);
    painter.fillRect(rect.adjusted(0, 0, rect.width() > 2 ? -1 : 0, 0), colour);
    paint_inside(painter, rect, qs(phase.name), colour);
  }
  paint_x_axis(painter, frame, AxisUnit::Microseconds, tr("Time"));
}

std::vector<LegendEntry> PhasePlot::legend() const {
  std::vector<LegendEntry> entries;
  for (std::uint32_t depth = 0; depth < std::min(levels_, 16U); ++depth)
    entries.push_back({level_name(depth), theme().series(depth)});
  return entries;
}

std::optional<Item> PhasePlot::item_at(const Frame& frame, QPointF pixel) const {
  for (Item item = 0; item < std::ssize(phases_); ++item) {
    if (rect_of(frame, item).contains(pixel)) return item;
  }
  return std::nullopt;
}

QString PhasePlot::describe(Item item) const {
  const CompilerPhase& phase = phases_.at(static_cast<std::size_t>(item));
  return Tooltip(qs(phase.name))
      .add(tr("Duration"), qs(format_microseconds(phase.duration_us)))
      .add(tr("Start"), qs(format_microseconds(phase.start_us)))
      .html();
}

}  // namespace tilescope::gui
