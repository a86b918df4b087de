#include "tilescope/analysis/trace/slice_edges.hpp"

namespace tilescope {

std::vector<CycleList::StartsAndEnds> slice_edges(const Timeline& timeline,
                                                  const Progress& progress) {
  constexpr std::size_t slices_between_reports = 4096;
  const Trace& trace = *timeline.trace;
  if (!trace.has_tile_cycles()) return trace.stored_times;
  std::vector<std::vector<Cycles>> clocks(trace.ipus, std::vector<Cycles>(trace.tiles_per_ipu));
  std::vector<CycleList::StartsAndEnds> edges(trace.slices.size());
  for (std::size_t index = 0; index < edges.size(); ++index) {
    if (index % slices_between_reports == 0) progress.report("Timing steps", index, edges.size());
    const Trace::Slice& slice = trace.slices[index];
    const CycleList list = trace.lists[slice.cycles];
    const Cycles instant = timeline.slice_times[index].from;
    edges[index] = list.header().active_tiles > 0
                       ? list.advance(clocks[slice.ipu.value])
                       : CycleList::StartsAndEnds{instant, instant, instant, instant};
  }
  return edges;
}

}  // namespace tilescope
