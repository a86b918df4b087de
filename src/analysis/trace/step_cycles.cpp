#include "tilescope/analysis/trace/trace_pictures.hpp"

namespace tilescope {

SeriesSet step_cycles_by_tile(const Trace& trace, ExecutedId id) {
  std::uint32_t ipus = trace.ipus;
  while (ipus > 1 && !trace.is_measured({ipus - 1})) --ipus;
  Series series{"Measured cycles", std::vector<Cycles>(std::size_t{ipus} * trace.tiles_per_ipu)};
  for (const Trace::Slice& slice : trace.slices_of(id)) {
    const CycleList list = trace.lists[slice.cycles];
    if (!list.has_tiles()) throw Unavailable(missing_tile_cycles());
    for (std::size_t tile = 0; tile < trace.tiles_per_ipu; ++tile)
      series.values[(std::size_t{slice.ipu.value} * trace.tiles_per_ipu) + tile] = list[tile];
  }
  std::string note;
  if (ipus > trace.measured_ipus()) {
    note = fmt::format("Only {} of these IPUs were measured. The others are left empty.",
                       trace.measured_ipus());
  }
  if (trace.compute_timed_on_one_tile && trace.steps[id.value].kind == StepKind::Compute)
    note = "One tile was timed, and stands for all.";
  return {{std::move(series)}, std::nullopt, note};
}

}  // namespace tilescope
