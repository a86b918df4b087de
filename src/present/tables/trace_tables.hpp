#pragma once

#include "analysis/trace/transfers.hpp"
#include "core/table.hpp"

namespace tilescope {

/// A row for each of these executed steps.
Table step_table(const std::shared_ptr<const Timeline>& timeline, std::vector<ExecutedId> steps,
                 const Part<ThreadBalances>& balances);
/// A row for each tile, with its cycles in one step.
Table step_tile_table(const Trace& trace, ExecutedId id);
/// For people: each run's time in the trace beside what it really took.
Table run_table(const Timeline& timeline);
Table transfer_table(std::vector<IpuTransfers> transfers, std::optional<double> clock_hz);
/// A row for each profiled IPU, with the cycles of its average tile in these steps by cause.
Table ipu_cause_table(const PoplarReport& report, const std::vector<ExecutedId>& steps,
                      const Progress& progress);
/// With `device_only`, shares are of the cycles that are not waits for the host.
Table ledger_table(const std::shared_ptr<const Ledger>& ledger, bool device_only);

}  // namespace tilescope
