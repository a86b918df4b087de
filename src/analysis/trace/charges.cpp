#include <algorithm>

#include "analysis/indexed.hpp"
#include "analysis/trace/idle_ipus.hpp"
#include "analysis/trace/tile_waits.hpp"
#include "tilescope/core/allocator.hpp"
#include "tilescope/core/parallel.hpp"

namespace tilescope {
namespace {

using accounting::SyncRecord;
using accounting::without_host_waits;

Cause work_cause(const Trace& trace, const Trace::Step& step) {
  if (step.kind == StepKind::Exchange) return Cause::Exchange;
  if (step.kind == StepKind::GlobalExchange) return Cause::GlobalExchange;
  if (step.kind == StepKind::StreamCopy) return Cause::HostTransfer;
  if (step.kind == StepKind::CodeCopy) return Cause::CodeCopy;
  if (step.kind != StepKind::Compute) return Cause::Other;
  // The compiler names its copies in the last part of the path.
  std::string_view name = trace.strings[step.name];
  name.remove_prefix(name.rfind('/') + 1);
  for (const std::string_view mark :
       {"OnTileCopy", "PreArrange", "PostArrange", "Transpose", "Rearrange"}) {
    if (name.find(mark) != std::string_view::npos) return Cause::Rearrangement;
  }
  return Cause::Compute;
}

class Accountant {
 public:
  Accountant(const Timeline& timeline, std::optional<IpuId> only)
      : timeline_(timeline),
        trace_(*timeline.trace),
        only_(only),
        ipus_(trace_.ipus),
        records_(trace_.ipus) {}

  Charges run(const Progress& progress) {
    for_each_in_parallel(
        ipus_.size(), "Making the ledger", progress, [&](std::size_t, std::size_t index) {
          const IpuId ipu{static_cast<std::uint32_t>(index)};
          const std::size_t count = timeline_.ipus[index].entries.size() + 1;
          reserve_to_fill(records_[index], count);
          records_[index].resize(count, {.awaited = ipu});
          if (!trace_.has_tile_cycles()) return;
          ipus_[index].waits =
              accounting::find_tile_waits(timeline_, ipu, counts(ipu), records_[index], progress);
        });
    reserve_to_fill(charges_.steps, trace_.steps.size());
    charges_.steps.resize(trace_.steps.size());
    for (ExecutedId id; id.value < trace_.steps.size(); ++id.value) {
      if (id.value % 1024 == 0) progress.throw_if_cancelled();
      if (is_sync(trace_.steps[id.value].kind)) {
        charge_sync(id);
      } else {
        charge_work(id);
      }
    }
    if (trace_.steps.empty()) return {};
    charge_end();
    accounting::charge_idle_ipus(timeline_, records_, charges_, progress);
    double tiles = (only_ ? 1.0 : trace_.measured_ipus()) * trace_.tiles_per_ipu;
    // This scales everything down, so that the whole is still the trace's cycles.
    if (overshoot_ > 0)
      tiles += static_cast<double>(overshoot_) / static_cast<double>(trace_.cycles);
    for (Charges::OfStep& step : charges_.steps) {
      for (double* amount :
           {&step.work, &step.host_wait, &step.slower_tiles, &step.other_sync, &step.idle_ipus})
        *amount /= tiles;
    }
    return std::move(charges_);
  }

 private:
  struct IpuState {
    /// Unused in a trace without cycles by tile.
    accounting::TileWaits waits;
    std::size_t relayed_done = 0;
    std::size_t entries_done = 0;
    Cycles latest_end = 0;
    /// Summed over its tiles so far: all cycles, and those that waited for the host.
    Cycles spent = 0;
    Cycles spent_on_host = 0;
  };

  /// One IPU's part in the sync at hand.
  struct Arrival {
    IpuId ipu;
    std::size_t entry = 0;
    CycleListId cycles;
    Cycles last_arrival = 0;
    /// Only in a trace without cycles by tile.
    CycleList::StartsAndEnds stored_times;
    /// When the last tile to arrive left.
    Cycles departure = 0;
  };

  [[nodiscard]] bool counts(IpuId ipu) const { return only_.value_or(ipu) == ipu; }

  [[nodiscard]] std::size_t position_of(const Trace::Slice& slice) const {
    return static_cast<std::size_t>(&slice - trace_.slices.data());
  }

  /// Returns the slice's entry.
  std::size_t pass(const Trace::Slice& slice) {
    IpuState& ipu = ipus_[slice.ipu.value];
    ipu.spent += trace_.lists[slice.cycles].header().sum;
    ipu.latest_end = std::max(ipu.latest_end, timeline_.slice_times[position_of(slice)].to);
    return ipu.entries_done++;
  }

  void charge_work(ExecutedId id) {
    Charges::OfStep& charge = charges_.steps[id.value];
    charge.work_cause = work_cause(trace_, trace_.steps[id.value]);
    for (const Trace::Slice& slice : trace_.slices_of(id)) {
      const std::size_t entry = pass(slice);
      if (!counts(slice.ipu)) continue;
      charge.work += static_cast<double>(trace_.lists[slice.cycles].header().sum);
      if (trace_.has_tile_cycles())
        charge.slower_tiles += ipus_[slice.ipu.value].waits.entries[entry].slower_tiles;
    }
  }

  void charge_sync(ExecutedId id) {
    arrivals_.clear();
    for (const Trace::Slice& slice : trace_.slices_of(id)) {
      const std::size_t entry = pass(slice);
      if (trace_.lists[slice.cycles].header().active_tiles > 0)
        arrivals_.push_back(arrive(slice, entry));
    }
    if (trace_.steps[id.value].kind == StepKind::ExternalSync) find_awaited_ipus();
    for (const Arrival& arrival : arrivals_) {
      if (counts(arrival.ipu)) charge_arrival(charges_.steps[id.value], arrival);
    }
  }

  Arrival arrive(const Trace::Slice& slice, std::size_t entry) {
    Arrival arrival{slice.ipu, entry, slice.cycles};
    SyncRecord& record = records_[slice.ipu.value][entry];
    if (trace_.has_tile_cycles()) {
      arrival.departure = ipus_[slice.ipu.value].waits.entries[entry].departure;
    } else {
      arrival.stored_times = trace_.stored_times[position_of(slice)];
      arrival.departure =
          std::max(arrival.stored_times.earliest_end, arrival.stored_times.latest_start);
      record.note_arrival(timeline_, arrival.stored_times, arrival.departure);
    }
    arrival.last_arrival = record.last_arrival;
    return arrival;
  }

  /// One step can hold the syncs of several groups of IPUs, as of replicas. An IPU waits for the
  /// last of those that arrive before it leaves.
  void find_awaited_ipus() {
    std::ranges::stable_sort(arrivals_, std::greater(), &Arrival::last_arrival);
    for (auto own = arrivals_.begin(); own != arrivals_.end(); ++own) {
      const auto last = std::find_if(arrivals_.begin(), own, [&](const Arrival& other) {
        return other.last_arrival <= own->departure &&
               records_[other.ipu.value][other.entry].awaited == other.ipu;
      });
      if (last == own) continue;
      SyncRecord& record = records_[own->ipu.value][own->entry];
      const SyncRecord& awaited = records_[last->ipu.value][last->entry];
      record.awaited = last->ipu;
      // An IPU that spends no longer in the sync than the other only happened to overlap with it.
      record.idle_cycles = std::max<Cycles>(
          0, std::min(without_host_waits(timeline_, {record.last_arrival, awaited.last_arrival}),
                      record.own_cycles - awaited.own_cycles));
    }
  }

  void charge_arrival(Charges::OfStep& charge, const Arrival& arrival) {
    SyncRecord& record = records_[arrival.ipu.value][arrival.entry];
    const CycleList::Header header = trace_.lists[arrival.cycles].header();
    Cycles host = 0;
    double explained = 0;
    if (trace_.has_tile_cycles()) {
      const accounting::TileWaits::Entry& waits =
          ipus_[arrival.ipu.value].waits.entries[arrival.entry];
      host = waits.host;
      explained = waits.slower_tiles + charge_relayed(arrival);
    } else {
      host = stored_host_wait(arrival);
      // Which steps made a tile late is not known, so the waiting stays with the sync.
      if (record.is_meeting)
        explained = static_cast<double>(
            std::max<Cycles>(0, header.sum - host - (record.own_cycles * header.active_tiles)));
      charge.slower_tiles += explained;
    }
    ipus_[arrival.ipu.value].spent_on_host += host;
    const double rest = std::max(0.0, static_cast<double>(header.sum - host) - explained);
    const double idle =
        std::min(rest, static_cast<double>(record.idle_cycles * header.active_tiles));
    record.idle_tile_cycles += idle;
    charge.host_wait += static_cast<double>(host);
    charge.other_sync += rest - idle;
  }

  /// Where the last tile had been waiting for another IPU, so were the tiles that waited for it.
  /// Returns how much of this sync that explains.
  double charge_relayed(const Arrival& arrival) {
    IpuState& ipu = ipus_[arrival.ipu.value];
    double charged = 0;
    for (; ipu.relayed_done < ipu.waits.relayed.size(); ++ipu.relayed_done) {
      const accounting::TileWaits::Relayed& relayed = ipu.waits.relayed[ipu.relayed_done];
      if (relayed.sync != arrival.entry) break;
      SyncRecord& earlier = records_[arrival.ipu.value][relayed.earlier_sync];
      if (earlier.idle_cycles <= 0) continue;
      const double idle = relayed.cycles * static_cast<double>(earlier.idle_cycles) /
                          static_cast<double>(earlier.own_cycles);
      earlier.idle_tile_cycles += idle;
      charged += idle;
    }
    return charged;
  }

  /// Every tile waits through a wait for the host, in one sync or another. So a sync has what the
  /// IPU's earlier syncs have left of the waits so far.
  [[nodiscard]] Cycles stored_host_wait(const Arrival& arrival) const {
    const CycleList::Header header = trace_.lists[arrival.cycles].header();
    const Cycles during = timeline_.waits.within(
        {arrival.stored_times.earliest_start, arrival.stored_times.latest_end});
    const Cycles left =
        (timeline_.waits.within({0, arrival.stored_times.latest_end}) * trace_.tiles_per_ipu) -
        ipus_[arrival.ipu.value].spent_on_host;
    return std::max<Cycles>(0, std::min({header.sum, during * header.active_tiles, left}));
  }

  /// After its last step a tile idles until the trace ends, and an IPU until the last one does.
  void charge_end() {
    const auto last = std::ranges::max_element(ipus_, {}, &IpuState::latest_end);
    const IpuId last_ipu{static_cast<std::uint32_t>(last - ipus_.begin())};
    records_[last_ipu.value].back().last_tile = last->waits.last_tile;
    const Cycles tiles = trace_.tiles_per_ipu;
    for (IpuId ipu; ipu.value < trace_.ipus; ++ipu.value) {
      if (!counts(ipu) || !trace_.is_measured(ipu)) continue;
      const IpuState& state = ipus_[ipu.value];
      const Cycles rest = (trace_.cycles * tiles) - state.spent;
      // Only sums that come from stored balances can be too large. A little is their rounding.
      if (-rest > std::max(tiles, trace_.cycles * tiles / 1000)) {
        throw_unreadable({},
                         "The stored balances of the steps add up to more than the run's cycles",
                         "'tilescope-cli doctor' tells which are wrong.");
      }
      overshoot_ += std::max<Cycles>(0, -rest);
      if (rest <= 0) continue;
      const Cycles host = std::clamp<Cycles>(
          (timeline_.waits.within({0, trace_.cycles}) * tiles) - state.spent_on_host, 0, rest);
      const Cycles idle = std::min(
          rest - host, without_host_waits(timeline_, {state.latest_end, trace_.cycles}) * tiles);
      records_[ipu.value].back().awaited = last_ipu;
      records_[ipu.value].back().idle_tile_cycles = static_cast<double>(idle);
      charges_.steps.back().host_wait += static_cast<double>(host);
      charges_.steps.back().other_sync += static_cast<double>(rest - host - idle);
    }
  }

  const Timeline& timeline_;
  const Trace& trace_;
  std::optional<IpuId> only_;
  std::vector<IpuState> ipus_;
  accounting::SyncRecords records_;
  Charges charges_;

  std::vector<Arrival> arrivals_;

  Cycles overshoot_ = 0;
};

}  // namespace

Charges charge_cycles(const Timeline& timeline, const Progress& progress) {
  return charge_cycles(timeline, std::nullopt, progress);
}

Charges charge_cycles(const Timeline& timeline, std::optional<IpuId> ipu,
                      const Progress& progress) {
  if (ipu) timeline.trace->require_measured(*ipu);
  return Accountant(timeline, ipu).run(progress);
}

std::shared_ptr<const Charges> charges_of(const Report& report, const Progress& progress) {
  return charges_of(report, std::nullopt, progress);
}

std::shared_ptr<const Charges> charges_of(const Report& report, std::optional<IpuId> ipu,
                                          const Progress& progress) {
  const std::string key = ipu ? std::to_string(ipu->value) : "all";
  return indexed<Charges>(report, "charges " + key, progress, [&](const Progress& shared) {
    report.trace(shared)->require_steps();
    return charge_cycles(*timeline_of(report, shared), ipu, shared);
  });
}

}  // namespace tilescope
