// The loops over every tile of a step. Opening a trace is little else, so they are built for
// vector instructions.

#include <algorithm>

#include "core/vectorised.hpp"
#include "tilescope/model/cycle_list.hpp"

namespace tilescope {

struct CycleListLoops {
  using StartsAndEnds = CycleList::StartsAndEnds;

  template <bool Measured, typename Offset>
  [[gnu::always_inline]] static void add_offsets(const CycleList& list, Cycles* __restrict clocks,
                                                 std::size_t tiles, StartsAndEnds& times) {
    constexpr Cycles never = std::numeric_limits<Cycles>::max();
    const char* const offsets = list.offsets_;
    const Cycles base = list.header_.base;
    auto [earliest_start, latest_start, earliest_end, latest_end] = times;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const Cycles start = clocks[tile];
      const Cycles end = clocks[tile] = start + base + CycleList::load<Offset>(offsets, tile);
      if constexpr (Measured) {
        const Cycles idle = start == end ? never : 0;
        earliest_start = std::min(earliest_start, start | idle);
        earliest_end = std::min(earliest_end, end | idle);
        latest_start = std::max(latest_start, start & ~idle);
        latest_end = std::max(latest_end, end & ~idle);
      }
    }
    times = {earliest_start, latest_start, earliest_end, latest_end};
  }

  template <bool Measured>
  [[gnu::always_inline]] static void add_run(Cycles cycles, Cycles* clocks, std::size_t tiles,
                                             StartsAndEnds& times) {
    if (cycles == 0) return;
    Cycles earliest = std::numeric_limits<Cycles>::max();
    Cycles latest = 0;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const Cycles start = clocks[tile];
      clocks[tile] = start + cycles;
      earliest = std::min(earliest, start);
      latest = std::max(latest, start);
    }
    if constexpr (Measured) {
      times = {std::min(times.earliest_start, earliest), std::max(times.latest_start, latest),
               std::min(times.earliest_end, earliest + cycles),
               std::max(times.latest_end, latest + cycles)};
    }
  }

  template <bool Measured>
  [[gnu::always_inline]] static StartsAndEnds add(const CycleList& list, std::span<Cycles> clocks) {
    StartsAndEnds times{};
    for (std::size_t run = 0, first = 0; run < list.header_.runs; first = list.end_of(run++))
      add_run<Measured>(list.value(run), &clocks[first], list.end_of(run) - first, times);
    if (list.header_.runs > 0) return times;
    switch (list.header_.width_bytes) {
      case 0:
        add_run<Measured>(list.header_.base, clocks.data(), clocks.size(), times);
        break;
      case 1:
        add_offsets<Measured, std::uint8_t>(list, clocks.data(), clocks.size(), times);
        break;
      case 2:
        add_offsets<Measured, std::uint16_t>(list, clocks.data(), clocks.size(), times);
        break;
      case 4:
        add_offsets<Measured, std::uint32_t>(list, clocks.data(), clocks.size(), times);
        break;
      default:
        add_offsets<Measured, std::int64_t>(list, clocks.data(), clocks.size(), times);
    }
    return times;
  }

  template <typename Offset>
  [[gnu::always_inline]] static void copy_offsets(const CycleList& list, double* __restrict cycles,
                                                  std::size_t tiles) {
    const char* const offsets = list.offsets_;
    const auto base = static_cast<double>(list.header_.base);
    for (std::size_t tile = 0; tile < tiles; ++tile)
      cycles[tile] = base + static_cast<double>(CycleList::load<Offset>(offsets, tile));
  }

  [[gnu::always_inline]] static void copy(const CycleList& list, std::span<double> cycles) {
    for (std::size_t run = 0, first = 0; run < list.header_.runs; first = list.end_of(run++))
      std::fill_n(&cycles[first], list.end_of(run) - first, static_cast<double>(list.value(run)));
    if (list.header_.runs > 0) return;
    switch (list.header_.width_bytes) {
      case 0:
        std::fill_n(cycles.data(), cycles.size(), static_cast<double>(list.header_.base));
        break;
      case 1:
        copy_offsets<std::uint8_t>(list, cycles.data(), cycles.size());
        break;
      case 2:
        copy_offsets<std::uint16_t>(list, cycles.data(), cycles.size());
        break;
      case 4:
        copy_offsets<std::uint32_t>(list, cycles.data(), cycles.size());
        break;
      default:
        copy_offsets<std::int64_t>(list, cycles.data(), cycles.size());
    }
  }
};

namespace {

TILESCOPE_VECTORISED void add_list(const CycleList& list, std::span<Cycles> totals) {
  CycleListLoops::add<false>(list, totals);
}

TILESCOPE_VECTORISED CycleList::StartsAndEnds advance_by_list(const CycleList& list,
                                                              std::span<Cycles> clocks) {
  return CycleListLoops::add<true>(list, clocks);
}

TILESCOPE_VECTORISED void copy_list(const CycleList& list, std::span<double> cycles) {
  CycleListLoops::copy(list, cycles);
}

}  // namespace

void CycleList::copy_to(std::span<double> cycles) const {
  copy_list(*this, cycles);
}

void CycleList::add_to(std::span<Cycles> totals) const {
  add_list(*this, totals);
}

CycleList::StartsAndEnds CycleList::advance(std::span<Cycles> clocks) const {
  return advance_by_list(*this, clocks);
}

}  // namespace tilescope
