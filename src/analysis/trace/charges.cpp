#include <algorithm>
#include <deque>
#include <numeric>

#include "tilescope/analysis/ledger.hpp"

namespace tilescope {
namespace {

/// How far back the cause of a wait is looked for.
constexpr std::size_t most_suspects = 4096;

Cause work_cause(const Trace& trace, const Trace::Step& step) {
  if (step.kind == StepKind::Exchange) return Cause::Exchange;
  if (step.kind == StepKind::GlobalExchange) return Cause::GlobalExchange;
  if (step.kind == StepKind::StreamCopy) return Cause::HostTransfer;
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
  explicit Accountant(const Timeline& timeline)
      : timeline_(timeline),
        trace_(*timeline.trace),
        tiles_(trace_.tiles()),
        clocks_(trace_.tiles()),
        since_internal_(trace_.ipus),
        since_external_(trace_.ipus) {
    charges_.steps.resize(trace_.steps.size());
  }

  Charges run(const Progress& progress) {
    for (ExecutedId id; id.value < trace_.steps.size(); ++id.value) {
      if (id.value % 1024 == 0) progress.report("Making the ledger", id.value, trace_.steps.size());
      const std::span<const Trace::Slice> slices = trace_.slices_of(id);
      const StepKind kind = trace_.steps[id.value].kind;
      if (kind == StepKind::ExternalSync) {
        charge_sync(id, slices, since_external_);
      } else if (kind == StepKind::InternalSync) {
        for (const Trace::Slice& slice : slices) charge_sync(id, {&slice, 1}, since_internal_);
      } else {
        charge_work(id, slices);
      }
    }
    for (std::size_t tile = 0; tile < clocks_.size() && !charges_.steps.empty(); ++tile) {
      const Cycles host = timeline_.waits.within({clocks_[tile], trace_.cycles});
      charges_.steps.back().host_wait += static_cast<double>(host) / tiles_;
      charges_.steps.back().other_sync +=
          static_cast<double>(trace_.cycles - clocks_[tile] - host) / tiles_;
    }
    return std::move(charges_);
  }

 private:
  /// For each IPU, the work since its tiles last met.
  using Suspects = std::vector<std::deque<Timeline::Ipu::Entry>>;

  std::span<Cycles> clocks_of(IpuId ipu) {
    return std::span(clocks_).subspan(std::size_t{ipu.value} * trace_.tiles_per_ipu,
                                      trace_.tiles_per_ipu);
  }

  void charge_work(ExecutedId id, std::span<const Trace::Slice> slices) {
    Charges::OfStep& charge = charges_.steps[id.value];
    charge.work_cause = work_cause(trace_, trace_.steps[id.value]);
    for (const Trace::Slice& slice : slices) {
      const CycleList list = trace_.lists[slice.cycles];
      charge.work += static_cast<double>(list.header().sum) / tiles_;
      list.add_to(clocks_of(slice.ipu));
      for (Suspects* suspects : {&since_internal_, &since_external_}) {
        auto& recent = (*suspects)[slice.ipu.value];
        recent.push_back({id, slice.cycles});
        if (recent.size() > most_suspects) recent.pop_front();
      }
    }
  }

  struct Waited {
    Cycles for_host = 0;
    /// The least that an active tile spent in the sync for any other reason.
    Cycles least_otherwise = std::numeric_limits<Cycles>::max();
  };

  /// Most tiles sit out a wait for the host in an Internal sync. `clocks` are those at its end.
  [[nodiscard]] Waited split_wait(const CycleList& list, std::span<const Cycles> clocks,
                                  const CycleList::Passage& passage) const {
    constexpr std::size_t most_scanned = 4;
    const CycleList::Header& header = list.header();
    if (header.active_tiles == 0) return {};
    const std::span<const CycleRange> waits =
        timeline_.waits.meeting({passage.earliest_start, passage.latest_end});
    const bool alike = waits.empty() || (passage.latest_start <= waits.front().from &&
                                         waits.back().to <= passage.earliest_end);
    const Cycles common =
        alike ? timeline_.waits.within({passage.earliest_start, passage.latest_end}) : 0;
    if (alike && header.base > 0) return {common * header.active_tiles, header.base - common};
    Waited waited;
    CycleList::Cursor by_tile(list);
    for (std::size_t tile = 0; tile < clocks.size(); ++tile) {
      const Cycles cycles = by_tile[tile];
      if (cycles == 0) continue;
      const CycleRange time{clocks[tile] - cycles, clocks[tile]};
      Cycles for_host = common;
      if (!alike && waits.size() > most_scanned) {
        for_host = timeline_.waits.within(time);
      } else if (!alike) {
        for (const CycleRange& wait : waits)
          for_host +=
              std::max<Cycles>(0, std::min(wait.to, time.to) - std::max(wait.from, time.from));
      }
      waited.for_host += for_host;
      waited.least_otherwise = std::min(waited.least_otherwise, cycles - for_host);
    }
    return waited;
  }

  /// `slices` are the IPUs whose tiles wait for each other.
  void charge_sync(ExecutedId id, std::span<const Trace::Slice> slices, Suspects& suspects) {
    Cycles host = 0;
    Cycles rest = 0;
    Cycles shortest = std::numeric_limits<Cycles>::max();
    std::size_t active = 0;
    Cycles last_arrival = -1;
    std::pair<IpuId, std::size_t> last_tile;
    for (const Trace::Slice& slice : slices) {
      const CycleList list = trace_.lists[slice.cycles];
      const std::span<Cycles> clocks = clocks_of(slice.ipu);
      const CycleList::Passage passage = list.advance(clocks);
      active += list.header().active_tiles;
      if (passage.latest_end > 0 && passage.latest_start > last_arrival) {
        last_arrival = passage.latest_start;
        std::size_t tile = 0;
        for (CycleList::Cursor cycles(list);
             cycles[tile] == 0 || clocks[tile] - cycles[tile] != last_arrival;)
          ++tile;
        last_tile = {slice.ipu, tile};
      }
      const Waited waited = split_wait(list, clocks, passage);
      host += waited.for_host;
      rest += list.header().sum - waited.for_host;
      shortest = std::min(shortest, waited.least_otherwise);
    }
    if (active == 0) return;
    Charges::OfStep& charge = charges_.steps[id.value];
    charge.host_wait += static_cast<double>(host) / tiles_;
    // Even the last tile to arrive pays for the sync itself. The rest is waiting for that tile.
    const Cycles overhead = shortest * static_cast<Cycles>(active);
    const std::size_t present = slices.size() * trace_.tiles_per_ipu;
    const double blamed = blame(suspects[last_tile.first.value], last_tile.second, present,
                                static_cast<double>(rest - overhead) / tiles_);
    charge.other_sync += std::max(0.0, (static_cast<double>(rest) / tiles_) - blamed);
    // A sync of some tiles leaves the others to wait at a later one.
    if (active < present) return;
    for (const Trace::Slice& slice : slices) {
      suspects[slice.ipu.value].clear();
      since_internal_[slice.ipu.value].clear();
    }
  }

  /// Shares `waited` among the steps that took longer on `tile` than on the average tile, as far
  /// as their excess explains it. Returns how much that is.
  double blame(const std::deque<Timeline::Ipu::Entry>& suspects, std::size_t tile,
               std::size_t present, double waited) {
    if (waited == 0) return 0;
    excess_.clear();
    for (const Timeline::Ipu::Entry& suspect : suspects) {
      const CycleList list = trace_.lists[suspect.cycles];
      excess_.push_back(std::max(
          0.0, static_cast<double>(list[tile]) -
                   (static_cast<double>(list.header().sum) / static_cast<double>(present))));
    }
    const double total = std::reduce(excess_.begin(), excess_.end());
    const double explained = std::min(waited, total * static_cast<double>(present) / tiles_);
    for (std::size_t i = 0; total > 0 && i < excess_.size(); ++i)
      charges_.steps[suspects[i].step.value].slower_tiles += explained * excess_[i] / total;
    return explained;
  }

  const Timeline& timeline_;
  const Trace& trace_;
  double tiles_;
  std::vector<Cycles> clocks_;
  Suspects since_internal_;
  Suspects since_external_;
  std::vector<double> excess_;
  Charges charges_;
};

}  // namespace

Charges charge_cycles(const Timeline& timeline, const Progress& progress) {
  return Accountant(timeline).run(progress);
}

std::shared_ptr<const Charges> charges_of(const Report& report, const Progress& progress) {
  return report.derived<Charges>(
      progress, [&] { return charge_cycles(*timeline_of(report, progress), progress); });
}

}  // namespace tilescope
