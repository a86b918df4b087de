#pragma once

#include "tilescope/model/trace.hpp"

namespace tilescope::formats {

/// What both sources of a trace have in common: step types, and the check of each stored end
/// against the per-tile timeline.
class TraceBuilder {
 public:
  TraceBuilder(std::string path, std::uint32_t ipus, std::uint32_t tiles_per_ipu);

  Trace& trace() { return trace_; }
  Trace::Step& add_step(std::string_view type, std::string_view sync_type, std::string_view name);
  /// Adds to the last step. Returns when its last active tile ends, if any is active.
  std::optional<Cycles> add_slice(IpuId ipu, CycleListId cycles);
  void check_end(std::optional<Cycles> computed, std::optional<Cycles> stored);
  /// Gives the steps that no run covers a run of their own.
  Trace finish();

 private:
  std::string path_;
  Trace trace_;
  std::vector<Cycles> clocks_;
  std::int64_t checked_ = 0;
  std::int64_t different_ = 0;
};

}  // namespace tilescope::formats
