#include "analysis/trace/idle_ipus.hpp"

#include <algorithm>

namespace tilescope::accounting {
namespace {

class IdleCharger {
 public:
  IdleCharger(const Timeline& timeline, const SyncRecords& records, Charges& charges)
      : timeline_(timeline), trace_(*timeline.trace), records_(records), charges_(charges) {}

  /// For one IPU's records, in order.
  void charge(IpuId idle, std::size_t entry) {
    const SyncRecord& record = records_[idle.value][entry];
    if (record.awaited == idle) return;
    const std::vector<Timeline::Ipu::Entry>& entries = timeline_.ipus[idle.value].entries;
    const ExecutedId end{static_cast<std::uint32_t>(trace_.steps.size())};
    const ExecutedId sync = entry < entries.size() ? entries[entry].step : end;
    const ExecutedId since = std::exchange(last_waited_[{idle, record.awaited}], sync);
    if (record.idle_tile_cycles == 0) return;
    trace_path(idle, record.awaited, since, sync);
    double total = 0;
    for (const auto& [step, excess] : path_) total += excess;
    for (const auto& [step, excess] : path_)
      charges_.steps[step.value].idle_ipus += record.idle_tile_cycles * excess / total;
    if (path_.empty())
      charges_.steps[std::min(sync.value, end.value - 1)].idle_ipus += record.idle_tile_cycles;
  }

 private:
  /// The position among the IPU's entries of the first step that is not before `step`.
  [[nodiscard]] std::size_t entry_of(IpuId ipu, ExecutedId step) const {
    const std::vector<Timeline::Ipu::Entry>& entries = timeline_.ipus[ipu.value].entries;
    return static_cast<std::size_t>(
        std::ranges::lower_bound(entries, step, {}, &Timeline::Ipu::Entry::step) - entries.begin());
  }

  [[nodiscard]] Cycles slowest_on(IpuId ipu, ExecutedId step) const {
    const std::span<const Trace::Slice> slices = trace_.slices_of(step);
    const auto found = std::ranges::lower_bound(slices, ipu, {}, &Trace::Slice::ipu);
    if (found == slices.end() || found->ipu != ipu) return 0;
    return trace_.lists[found->cycles].header().largest;
  }

  void trace_path(IpuId idle, IpuId awaited, ExecutedId since, ExecutedId sync) {
    path_.clear();
    IpuId ipu = awaited;
    std::size_t index = entry_of(ipu, sync);
    std::uint32_t tile = records_[ipu.value][index].last_tile;
    while (index-- > 0) {
      const Timeline::Ipu::Entry& entry = timeline_.ipus[ipu.value].entries[index];
      if (entry.step < since) return;
      const CycleList list = trace_.lists[entry.cycles];
      const Cycles on_path = trace_.has_tile_cycles() ? list[tile] : list.header().largest;
      if (on_path == 0) continue;
      if (!is_sync(trace_.steps[entry.step.value].kind)) {
        if (const Cycles excess = on_path - slowest_on(idle, entry.step); excess > 0)
          path_.emplace_back(entry.step, static_cast<double>(excess));
        continue;
      }
      const SyncRecord& record = records_[ipu.value][index];
      if (!record.is_meeting) continue;
      const bool idle_was_there =
          slowest_on(idle, entry.step) > 0 &&
          records_[idle.value][entry_of(idle, entry.step)].awaited == record.awaited;
      if (idle_was_there) return;
      if (record.awaited != ipu) {
        ipu = record.awaited;
        index = entry_of(ipu, entry.step);
      }
      tile = records_[ipu.value][index].last_tile;
    }
  }

  const Timeline& timeline_;
  const Trace& trace_;
  const SyncRecords& records_;
  Charges& charges_;
  /// Steps with their excess.
  std::vector<std::pair<ExecutedId, double>> path_;
  /// By the idle IPU and the awaited one.
  std::map<std::pair<IpuId, IpuId>, ExecutedId> last_waited_;
};

}  // namespace

void charge_idle_ipus(const Timeline& timeline, const SyncRecords& records, Charges& charges,
                      const Progress& progress) {
  IdleCharger charger(timeline, records, charges);
  for (IpuId ipu; ipu.value < records.size(); ++ipu.value) {
    for (std::size_t entry = 0; entry < records[ipu.value].size(); ++entry) {
      progress.throw_if_cancelled();
      charger.charge(ipu, entry);
    }
  }
}

}  // namespace tilescope::accounting
