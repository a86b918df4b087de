#pragma once

#include "tilescope/analysis/trace/ledger.hpp"

// What the parts of the ledger's accounting share. Amounts are cycles summed over tiles, until
// charge_cycles divides them.
namespace tilescope::accounting {

inline Cycles without_host_waits(const Timeline& timeline, CycleRange range) {
  if (range.to <= range.from) return 0;
  return range.to - range.from - timeline.waits.within(range);
}

/// How an IPU's tiles came to one sync.
struct SyncRecord {
  Cycles last_arrival = 0;
  /// What the last tile to arrive spent in the sync, apart from waiting for the host.
  Cycles own_cycles = 0;
  /// The part of that which it waited for `awaited`.
  Cycles idle_cycles = 0;
  /// What all the IPU's tiles lost to that, here or at later syncs.
  double idle_tile_cycles = 0;
  std::uint32_t last_tile = 0;
  /// The last to arrive of the IPUs that met in it. It may be this one.
  IpuId awaited;
  /// Its tiles were all in it at one time, so each left knowing that the others had come.
  bool is_meeting = false;

  /// `departure` is when the last tile to arrive left.
  void note_arrival(const Timeline& timeline, const CycleList::StartsAndEnds& times,
                    Cycles departure) {
    last_arrival = times.latest_start;
    own_cycles = without_host_waits(timeline, {last_arrival, departure});
    is_meeting = times.latest_start <= times.earliest_end;
  }
};

/// By IPU, then as Timeline::Ipu::entries, with one more for the end of the trace. Those of work
/// are unused.
using SyncRecords = std::vector<std::vector<SyncRecord>>;

}  // namespace tilescope::accounting
