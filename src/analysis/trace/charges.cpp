#include <algorithm>

#include "analysis/trace/idle_ipus.hpp"
#include "analysis/trace/step_causes.hpp"
#include "core/allocator.hpp"
#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

using accounting::IpuWaits;

class Accountant {
 public:
  Accountant(const Timeline& timeline, std::optional<IpuId> only)
      : timeline_(timeline), trace_(*timeline.trace), only_(only), waits_(trace_.ipus) {}

  Charges run(const Progress& progress) {
    if (trace_.steps.empty()) return {};
    for_each_in_parallel(
        waits_.size(), "Making the ledger", progress, [&](std::size_t, std::size_t index) {
          const IpuId ipu{static_cast<std::uint32_t>(index)};
          waits_[index] = trace_.has_tile_cycles()
                              ? accounting::find_tile_waits(timeline_, ipu, counts(ipu), progress)
                              : accounting::find_stored_waits(timeline_, ipu);
        });
    reserve_to_fill(charges_.steps, trace_.steps.size());
    StepCauses causes(trace_);
    for (const Trace::Step& step : trace_.steps) charges_.steps.push_back({causes.of(step)});
    // Idle IPUs have a field of their own in each step's charges.
    for_each_in_parallel(2, {}, progress, [&](std::size_t, std::size_t job) {
      for (IpuId ipu; ipu.value < trace_.ipus; ++ipu.value) {
        if (!counts(ipu)) continue;
        if (job == 0) {
          charge_end(ipu, charge_steps(ipu));
          charge_transfers(ipu);
        } else {
          accounting::charge_idle_ipu(timeline_, waits_, ipu, charges_, progress);
        }
      }
    });
    double tiles = (only_ ? 1.0 : trace_.profiled_ipus()) * trace_.tiles_per_ipu;
    // This scales everything down, so that the whole is still the trace's cycles.
    if (overshoot_ > 0) tiles += ratio(overshoot_, trace_.cycles);
    for (Charges::OfStep& step : charges_.steps) {
      for (double* amount :
           {&step.work, &step.host_wait, &step.slower_tiles, &step.other_sync, &step.idle_ipus})
        *amount /= tiles;
    }
    return std::move(charges_);
  }

 private:
  [[nodiscard]] bool counts(IpuId ipu) const {
    return only_.value_or(ipu) == ipu && trace_.is_profiled(ipu);
  }

  static double unexplained(Cycles tile_cycles, const IpuWaits::Entry& waits) {
    return std::max(0.0, static_cast<double>(tile_cycles - waits.host) - waits.explained);
  }

  /// Returns the cycles of all the IPU's tiles in its steps.
  Cycles charge_steps(IpuId ipu) {
    const std::vector<Timeline::Ipu::Entry>& entries = timeline_.ipus[ipu.value].entries;
    Cycles spent = 0;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Trace::Step& step = trace_.steps[entries[index].step.value];
      const IpuWaits::Entry& waits = waits_[ipu.value].entries[index];
      const Cycles tile_cycles = trace_.lists[entries[index].cycles].header().sum;
      Charges::OfStep& charge = charges_.steps[entries[index].step.value];
      spent += tile_cycles;
      charge.host_wait += static_cast<double>(waits.host);
      if (is_sync(step.kind) && step.peer != Peer::RemoteBuffer && step.peer != Peer::Profiler) {
        charge.other_sync += unexplained(tile_cycles, waits);
      } else {
        charge.work += unexplained(tile_cycles, waits);
      }
      if (is_transfer(step.kind)) {
        charge.work += waits.caused;
      } else {
        charge.slower_tiles += waits.caused;
      }
    }
    return spent;
  }

  void charge_end(IpuId ipu, Cycles spent) {
    const Cycles tiles = trace_.tiles_per_ipu;
    const Cycles rest = (trace_.cycles * tiles) - spent;
    // Only sums that come from stored balances can be too large. A little is their rounding.
    if (-rest > std::max(tiles, trace_.cycles * tiles / 1000)) {
      throw_unreadable({}, "The stored balances of the steps add up to more than the run's cycles",
                       "'tilescope-cli doctor' tells which are wrong.");
    }
    overshoot_ += std::max<Cycles>(0, -rest);
    const IpuWaits::Entry& waits = waits_[ipu.value].entries.back();
    charges_.steps.back().host_wait += static_cast<double>(waits.host);
    charges_.steps.back().other_sync += unexplained(rest, waits);
  }

  void charge_transfers(IpuId ipu) {
    const std::vector<Stall>& stalls = timeline_.ipus[ipu.value].stalls;
    for (std::size_t index = 0; index < stalls.size(); ++index) {
      const Stall::Reason reason = stalls[index].reason;
      if (reason == Stall::Reason::OwnTransfer || reason == Stall::Reason::OtherIpusTransfer)
        charges_.steps[stalls[index].transfer.value].work +=
            static_cast<double>(waits_[ipu.value].by_stall[index]);
    }
  }

  const Timeline& timeline_;
  const Trace& trace_;
  std::optional<IpuId> only_;
  /// By IPU.
  std::vector<IpuWaits> waits_;
  Charges charges_;
  Cycles overshoot_ = 0;
};

}  // namespace

std::shared_ptr<const Charges> charges_of(const PoplarReport& report, const Progress& progress) {
  return charges_of_ipu(report, std::nullopt, progress);
}

std::shared_ptr<const Charges> charges_of_ipu(const PoplarReport& report, std::optional<IpuId> ipu,
                                              const Progress& progress) {
  const std::string key = ipu ? std::to_string(ipu->value) : "all";
  return indexed<StoreEntry::Lifetime::Large>(
      report, "charges " + key, progress, [&](const PoplarReport& own, const Progress& shared) {
        own.trace(shared)->require_steps();
        if (ipu) own.trace(shared)->require_profiled(*ipu);
        return Accountant(*timeline_of(own, shared), ipu).run(shared);
      });
}

}  // namespace tilescope
