#include "tilescope/analysis/trace_work.hpp"

#include "report/lazy.hpp"

namespace tilescope {

struct TraceWork::State {
  Lazy<std::shared_ptr<const Timeline>> timeline;
  Lazy<std::shared_ptr<const Charges>> charges;
};

TraceWork::TraceWork() : state_(std::make_unique<State>()) {}

TraceWork::~TraceWork() = default;

std::shared_ptr<const Timeline> TraceWork::timeline(const Report& report,
                                                    const Progress& progress) {
  return *state_->timeline.get(progress, [&] {
    return std::make_shared<const Timeline>(make_timeline(report.trace(progress), progress));
  });
}

std::shared_ptr<const Charges> TraceWork::charges(const Report& report, const Progress& progress) {
  return *state_->charges.get(progress, [&] {
    return std::make_shared<const Charges>(charge_cycles(*timeline(report, progress), progress));
  });
}

}  // namespace tilescope
