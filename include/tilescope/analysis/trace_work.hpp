#pragma once

#include "tilescope/analysis/ledger.hpp"

namespace tilescope {

/// The passes over one report's trace, made once by whoever needs them first. Safe to use from
/// several threads. Each throws Unavailable when there is no trace.
class TraceWork {
 public:
  TraceWork();
  TraceWork(const TraceWork&) = delete;
  TraceWork& operator=(const TraceWork&) = delete;
  ~TraceWork();

  std::shared_ptr<const Timeline> timeline(const Report& report, const Progress& progress);
  std::shared_ptr<const Charges> charges(const Report& report, const Progress& progress);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilescope
