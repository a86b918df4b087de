#pragma once

#include <array>

#include "analysis/trace/timeline.hpp"
#include "report/poplar/poplar_report.hpp"

namespace tilescope {

enum class Cause : std::uint8_t {
  Compute,
  Rearrangement,
  Exchange,
  GlobalExchange,
  HostTransfer,
  HostWait,
  SlowerTiles,
  OtherSync,
  IdleIpus,
  CodeCopy,
  Other,
  RemoteTransfer,
  Profiling
};
inline constexpr std::size_t cause_count = 13;
/// Work first, then waiting.
inline constexpr std::array<Cause, cause_count> causes_in_order{
    Cause::Compute,      Cause::Rearrangement,  Cause::Exchange,    Cause::GlobalExchange,
    Cause::HostTransfer, Cause::RemoteTransfer, Cause::CodeCopy,    Cause::Profiling,
    Cause::Other,        Cause::HostWait,       Cause::SlowerTiles, Cause::IdleIpus,
    Cause::OtherSync};
inline bool is_waiting(Cause cause) {
  return cause >= Cause::HostWait && cause <= Cause::IdleIpus;
}
/// "compute", "rearrangement", "exchange", "global_exchange", "host_transfer", "host_wait",
/// "slower_tiles", "other_sync", "idle_ipus", "code_copy", "other", "remote_transfer" or
/// "profiling".
std::string_view to_string(Cause cause);
std::optional<Cause> cause_named(std::string_view name);

/// Where every cycle of every tile went, charged to steps. In cycles averaged over the profiled
/// tiles, or one IPU's, so that the whole sums to the trace's cycles.
struct Charges {
  struct OfStep {
    Cause work_cause = Cause::Compute;
    /// Of a transfer, with what other tiles waited for it.
    double work = 0;
    double host_wait = 0;
    /// What other tiles waited because of this step.
    double slower_tiles = 0;
    double other_sync = 0;
    /// What other IPUs waited because of this step.
    double idle_ipus = 0;

    [[nodiscard]] std::array<std::pair<Cause, double>, 5> by_cause() const {
      return {{{work_cause, work},
               {Cause::HostWait, host_wait},
               {Cause::SlowerTiles, slower_tiles},
               {Cause::IdleIpus, idle_ipus},
               {Cause::OtherSync, other_sync}}};
    }
  };
  /// Indexed by ExecutedId. The time after each tile's last step is in the trace's last.
  std::vector<OfStep> steps;
};

/// Made once for each report and IPU. Throws Unavailable when there are no steps.
std::shared_ptr<const Charges> charges_of(const PoplarReport& report,
                                          const Progress& progress = {});
std::shared_ptr<const Charges> charges_of_ipu(const PoplarReport& report, std::optional<IpuId> ipu,
                                              const Progress& progress);

struct LedgerQuery {
  /// Empty for all.
  std::optional<std::vector<ExecutedId>> steps;
  /// As in OperationQuery. Without either, steps of the same name are one entry.
  std::optional<std::size_t> group_depth;
  std::string group_pattern;
  /// Lists only so many of the largest entries of each cause. The totals are still of all.
  std::optional<std::size_t> most_of_each_cause = std::nullopt;
};

struct Ledger {
  struct Entry {
    Cause cause = Cause::Compute;
    std::string name;
    Cycles cycles = 0;
    std::int64_t executions = 0;
    /// Where to look: the first of those that are charged the most. In a replay they all take
    /// equally long, and differ only in who waits for them.
    ExecutedId example;
  };

  Cycles cycles = 0;
  /// Largest first. None is negative, and all of them sum to `cycles` exactly.
  std::vector<Entry> entries;
  /// Indexed by Cause.
  std::array<Cycles, cause_count> by_cause{};

  /// Without waits for the host.
  [[nodiscard]] Cycles device_cycles() const {
    return cycles - by_cause[static_cast<std::size_t>(Cause::HostWait)];
  }
};

/// Throws std::invalid_argument for a bad pattern.
Ledger make_ledger(const Trace& trace, const Charges& charges, const LedgerQuery& query);
/// Of one IPU, or of all. That of all steps on all IPUs, without groups, is made once for each
/// report. Throws as `charges_of` and `make_ledger` do.
std::shared_ptr<const Ledger> ledger_of(const PoplarReport& report, std::optional<IpuId> ipu,
                                        const LedgerQuery& query, const Progress& progress);

}  // namespace tilescope
