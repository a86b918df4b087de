#pragma once

#include "analysis/trace/sync_record.hpp"

namespace tilescope::accounting {

/// What one IPU's tiles waited for, as far as that follows from their own clocks. Amounts are
/// summed over its tiles.
struct TileWaits {
  struct Entry {
    /// Of a sync: when the last tile to arrive left, and what was spent waiting for the host.
    Cycles departure = 0;
    Cycles host = 0;
    /// Of work, what tiles waited because of it. Of a sync, what such work explains of its waits.
    double slower_tiles = 0;
  };
  /// What tiles waited at `sync` because the last tile was held up in an earlier External sync.
  struct Relayed {
    std::size_t sync = 0;
    std::size_t earlier_sync = 0;
    double cycles = 0;
  };

  /// As Timeline::Ipu::entries.
  std::vector<Entry> entries;
  /// In the order of `sync`.
  std::vector<Relayed> relayed;
  /// The tile whose clock is the latest at the end.
  std::uint32_t last_tile = 0;
};

/// For a trace with cycles by tile. It fills in how the tiles came to each sync in `records`, which
/// are this IPU's. Without `with_amounts` it finds only departures.
TileWaits find_tile_waits(const Timeline& timeline, IpuId ipu, bool with_amounts,
                          std::vector<SyncRecord>& records, const Progress& progress);

}  // namespace tilescope::accounting
