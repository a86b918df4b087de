#pragma once

#include "tilescope/analysis/trace/ledger.hpp"
#include "tilescope/core/table.hpp"

namespace tilescope {

/// A row for each executed step.
Table step_table(const std::shared_ptr<const Timeline>& timeline);
/// A row for each block of lightweight profiling.
Table block_table(const Trace& trace);
/// With `device_only`, shares are of the cycles that are not waits for the host.
Table ledger_table(const Ledger& ledger, bool device_only);
/// The same, without a copy of the entries.
Table shared_ledger_table(const std::shared_ptr<const Ledger>& ledger, bool device_only);

}  // namespace tilescope
