#pragma once

#include <mutex>

#include "gui/shell/session.hpp"
#include "gui/trace/time_plot.hpp"
#include "tilescope/analysis/ledger.hpp"

namespace tilescope::gui {

/// The passes over a trace, made once for all the panes of the view, by whichever job needs them
/// first. Safe to use from several threads.
class TraceWork {
 public:
  std::shared_ptr<const Timeline> timeline(const Report& report, const Progress& progress);
  std::shared_ptr<const Charges> charges(const Report& report, const Progress& progress);

 private:
  std::mutex timeline_mutex_;
  std::mutex charges_mutex_;
  std::shared_ptr<const Timeline> timeline_;
  std::shared_ptr<const Charges> charges_;
};

/// Which part of the trace the panes are about, and how time is shown. Jobs take a copy.
struct TraceFocus {
  std::shared_ptr<TraceWork> work = std::make_shared<TraceWork>();
  bool folded = true;
  bool in_seconds = false;
  std::optional<std::size_t> run;
  std::optional<IpuId> ipu;
  /// In wall cycles.
  std::optional<CycleRange> range;

  /// Steps [first, end): from the first to the last that ends in the range, or else the run's.
  [[nodiscard]] std::pair<ExecutedId, ExecutedId> steps(const Timeline& timeline) const;
  [[nodiscard]] TimeAxis axis(const Report& report, const Progress& progress) const;
};

/// Also selects its program, so that the other views follow.
void select_executed(Session& session, const Trace& trace, ExecutedId id);

}  // namespace tilescope::gui
