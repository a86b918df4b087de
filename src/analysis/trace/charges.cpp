#include <algorithm>

#include "analysis/indexed.hpp"
#include "analysis/trace/idle_ipus.hpp"
#include "analysis/trace/slower_tiles.hpp"
#include "core/vectorised.hpp"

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

/// Turns each tile's cycles in a sync into what it waited for the last tile to arrive. `ends` are
/// the clocks after the sync.
TILESCOPE_VECTORISED void keep_waits(std::span<double> cycles, std::span<const Cycles> ends,
                                     Cycles last_arrival) {
  double* __restrict wait = cycles.data();
  const Cycles* __restrict end = ends.data();
  for (std::size_t tile = 0; tile < cycles.size(); ++tile) {
    const auto after_arrival = static_cast<double>(end[tile] - last_arrival);
    // A tile that left before the last one came was not waiting for it.
    wait[tile] = after_arrival < 0 ? 0 : std::max(0.0, wait[tile] - after_arrival);
  }
}

/// The first of the tiles that started at `last_arrival`. `ends` are the clocks after the sync.
std::uint32_t last_to_arrive(const CycleList& list, std::span<const Cycles> ends,
                             Cycles last_arrival) {
  std::size_t found = ends.size();
  list.for_each_run(ends.size(), [&](std::size_t first, std::size_t end, Cycles cycles) {
    if (cycles == 0 || found < ends.size()) return;
    const std::span<const Cycles> run = ends.subspan(first, end - first);
    if (const auto tile = std::ranges::find(run, last_arrival + cycles); tile != run.end())
      found = first + static_cast<std::size_t>(tile - run.begin());
  });
  return static_cast<std::uint32_t>(found);
}

class Accountant {
 public:
  Accountant(const Timeline& timeline, std::optional<IpuId> only)
      : timeline_(timeline),
        trace_(*timeline.trace),
        only_(only),
        ipus_(trace_.ipus),
        records_(trace_.ipus),
        slower_tiles_(timeline, records_, charges_),
        waits_(trace_.tiles_per_ipu) {
    charges_.steps.resize(trace_.steps.size());
    for (IpuId ipu; ipu.value < trace_.ipus; ++ipu.value) {
      ipus_[ipu.value].clocks.resize(trace_.tiles_per_ipu);
      records_[ipu.value].resize(timeline.ipus[ipu.value].entries.size() + 1, {.awaited = ipu});
    }
  }

  Charges run(const Progress& progress) {
    for (ExecutedId id; id.value < trace_.steps.size(); ++id.value) {
      if (id.value % 1024 == 0) progress.report("Making the ledger", id.value, trace_.steps.size());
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
    std::vector<Cycles> clocks;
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
    CycleList::StartsAndEnds times;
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
      pass(slice);
      const CycleList list = trace_.lists[slice.cycles];
      if (counts(slice.ipu)) charge.work += static_cast<double>(list.header().sum);
      if (trace_.has_tile_cycles()) list.add_to(ipus_[slice.ipu.value].clocks);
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

  /// Advances the IPU's clocks, and fills in its record.
  Arrival arrive(const Trace::Slice& slice, std::size_t entry) {
    Arrival arrival{slice.ipu, entry, slice.cycles};
    SyncRecord& record = records_[slice.ipu.value][entry];
    if (trace_.has_tile_cycles()) {
      const CycleList list = trace_.lists[slice.cycles];
      std::vector<Cycles>& clocks = ipus_[slice.ipu.value].clocks;
      arrival.times = list.advance(clocks);
      const std::uint32_t tile = last_to_arrive(list, clocks, arrival.times.latest_start);
      record.last_tile = tile;
      arrival.departure = clocks[tile];
    } else {
      arrival.times = trace_.stored_times[position_of(slice)];
      arrival.departure = std::max(arrival.times.earliest_end, arrival.times.latest_start);
    }
    record.last_arrival = arrival.times.latest_start;
    record.own_cycles = without_host_waits(timeline_, {record.last_arrival, arrival.departure});
    record.is_meeting = arrival.times.latest_start <= arrival.times.earliest_end;
    return arrival;
  }

  /// One step can hold the syncs of several groups of IPUs, as of replicas. An IPU waits for the
  /// last of those that arrive before it leaves.
  void find_awaited_ipus() {
    std::ranges::stable_sort(arrivals_, std::greater(),
                             [](const Arrival& arrival) { return arrival.times.latest_start; });
    for (auto own = arrivals_.begin(); own != arrivals_.end(); ++own) {
      const auto last = std::find_if(arrivals_.begin(), own, [&](const Arrival& other) {
        return other.times.latest_start <= own->departure &&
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
      host = find_waits(arrival);
      if (arrival.times.earliest_start < arrival.times.latest_start)
        explained = slower_tiles_.charge(arrival.ipu, arrival.entry, waits_);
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

  /// Fills `waits_` with what each tile waited for the last, apart from waits for the host. Returns
  /// the sum of those, since most tiles sit out a wait for the host in an Internal sync.
  Cycles find_waits(const Arrival& arrival) {
    const CycleList list = trace_.lists[arrival.cycles];
    const std::vector<Cycles>& clocks = ipus_[arrival.ipu.value].clocks;
    const Cycles last_arrival = arrival.times.latest_start;
    list.copy_to(waits_);
    keep_waits(waits_, clocks, last_arrival);
    if (timeline_.waits.meeting({arrival.times.earliest_start, arrival.times.latest_end}).empty())
      return 0;
    Cycles host = 0;
    CycleList::Cursor cycles(list);
    for (std::size_t tile = 0; tile < clocks.size(); ++tile) {
      if (cycles[tile] == 0) continue;
      const Cycles start = clocks[tile] - cycles[tile];
      host += timeline_.waits.within({start, clocks[tile]});
      if (waits_[tile] > 0)
        waits_[tile] = static_cast<double>(without_host_waits(timeline_, {start, last_arrival}));
    }
    return host;
  }

  /// Every tile waits through a wait for the host, in one sync or another. So a sync has what the
  /// IPU's earlier syncs have left of the waits so far.
  [[nodiscard]] Cycles stored_host_wait(const Arrival& arrival) const {
    const CycleList::Header header = trace_.lists[arrival.cycles].header();
    const Cycles during =
        timeline_.waits.within({arrival.times.earliest_start, arrival.times.latest_end});
    const Cycles left =
        (timeline_.waits.within({0, arrival.times.latest_end}) * trace_.tiles_per_ipu) -
        ipus_[arrival.ipu.value].spent_on_host;
    return std::max<Cycles>(0, std::min({header.sum, during * header.active_tiles, left}));
  }

  /// After its last step a tile idles until the trace ends, and an IPU until the last one does.
  void charge_end() {
    const auto last = std::ranges::max_element(ipus_, {}, &IpuState::latest_end);
    const IpuId last_ipu{static_cast<std::uint32_t>(last - ipus_.begin())};
    records_[last_ipu.value].back().last_tile =
        static_cast<std::uint32_t>(std::ranges::max_element(last->clocks) - last->clocks.begin());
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
  accounting::SlowerTiles slower_tiles_;
  std::vector<Arrival> arrivals_;
  std::vector<double> waits_;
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
