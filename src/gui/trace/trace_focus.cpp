#include "gui/trace/trace_focus.hpp"

namespace tilescope::gui {

std::pair<ExecutedId, ExecutedId> TraceFocus::steps(const Timeline& timeline) const {
  const Trace& trace = *timeline.trace;
  ExecutedId first;
  ExecutedId end{static_cast<std::uint32_t>(trace.steps.size())};
  if (run && *run < trace.runs.size())
    std::tie(first, end) = std::pair(trace.runs[*run].first, trace.runs[*run].end);
  if (!range) return {first, end};
  const auto outside = [&](std::uint32_t step) {
    const Cycles at = timeline.time_of({step}).to;
    return at <= range->from || at > range->to;
  };
  while (first < end && outside(first.value)) ++first.value;
  while (first < end && outside(end.value - 1)) --end.value;
  return {first, end};
}

QString TraceFocus::of_ipu(const QString& title) const {
  return ipu ? QObject::tr("IPU %1: %2").arg(ipu->value).arg(title) : title;
}

TimeAxis TraceFocus::axis(const Report& report, const Progress& progress) const {
  TimeAxis axis{timeline_of(report, progress), folded, in_seconds, {}, {}};
  const Trace& trace = *axis.timeline->trace;
  axis.shown.to = trace.cycles;
  for (const Trace::Block& block : trace.blocks) axis.shown.to = std::max(axis.shown.to, block.to);
  if (run && *run < trace.runs.size()) {
    const Trace::Run& chosen = trace.runs[*run];
    axis.shown = {axis.timeline->time_of(chosen.first).from, 0};
    for (ExecutedId id = chosen.first; id < chosen.end; ++id.value)
      axis.shown.to = std::max(axis.shown.to, axis.timeline->time_of(id).to);
  }
  constexpr std::size_t overview_stretches = 2048;
  axis.activity = activity_of(*axis.timeline, {axis.shown, overview_stretches, folded, ipu});
  return axis;
}

void select_executed(Session& session, const Trace& trace, ExecutedId id) {
  session.select([&](Selection& next) {
    next.executed = id;
    next.program = trace.steps.at(id.value).program;
    next.steps.clear();
  });
}

}  // namespace tilescope::gui
