#pragma once

#include "analysis/trace/sync_record.hpp"

namespace tilescope::accounting {

/// Charges each record's idle_tile_cycles to what the awaited IPU ran since the two last met: to
/// the steps of its critical path, by how much longer each took there than on the idle IPU.
void charge_idle_ipus(const Timeline& timeline, const SyncRecords& records, Charges& charges,
                      const Progress& progress);

}  // namespace tilescope::accounting
