// The loops over every tile of a step. Opening a trace is little else, so they are built for
// vector instructions.

#include <algorithm>

#include "core/vectorised.hpp"
#include "model/cycle_list.hpp"

namespace tilescope {
namespace {

using StartsAndEnds = CycleList::StartsAndEnds;

/// The cycles of a stretch whose tiles differ.
template <typename Offset>
struct UnevenCycles {
  Cycles base = 0;
  const char* offsets = nullptr;

  [[gnu::always_inline]] Cycles operator[](std::size_t tile) const {
    return base + CycleList::load<Offset>(offsets, tile);
  }
};

TILESCOPE_VECTORISED void add_stretch(std::span<Cycles> totals, Cycles cycles) {
  if (cycles == 0) return;
  for (Cycles& total : totals) total += cycles;
}

template <typename Offset>
TILESCOPE_VECTORISED void add_stretch(std::span<Cycles> totals, UnevenCycles<Offset> cycles) {
  Cycles* __restrict total = totals.data();
  for (std::size_t tile = 0; tile < totals.size(); ++tile) total[tile] += cycles[tile];
}

TILESCOPE_VECTORISED void copy_stretch(std::span<double> copies, Cycles cycles) {
  for (double& copy : copies) copy = static_cast<double>(cycles);
}

template <typename Offset>
TILESCOPE_VECTORISED void copy_stretch(std::span<double> copies, UnevenCycles<Offset> cycles) {
  double* __restrict copy = copies.data();
  const auto base = static_cast<double>(cycles.base);
  for (std::size_t tile = 0; tile < copies.size(); ++tile)
    copy[tile] = base + static_cast<double>(CycleList::load<Offset>(cycles.offsets, tile));
}

TILESCOPE_VECTORISED void advance_stretch(std::span<Cycles> clocks, Cycles cycles,
                                          StartsAndEnds& times) {
  if (cycles == 0) return;
  Cycles earliest = std::numeric_limits<Cycles>::max();
  Cycles latest = 0;
  for (Cycles& clock : clocks) {
    const Cycles start = clock;
    earliest = std::min(earliest, start);
    latest = std::max(latest, start);
    clock = start + cycles;
  }
  times = {std::min(times.earliest_start, earliest), std::max(times.latest_start, latest),
           std::min(times.earliest_end, earliest + cycles),
           std::max(times.latest_end, latest + cycles)};
}

template <typename Offset>
TILESCOPE_VECTORISED void advance_stretch(std::span<Cycles> clocks, UnevenCycles<Offset> cycles,
                                          StartsAndEnds& times) {
  constexpr Cycles never = std::numeric_limits<Cycles>::max();
  Cycles* __restrict clock = clocks.data();
  auto [earliest_start, latest_start, earliest_end, latest_end] = times;
  for (std::size_t tile = 0; tile < clocks.size(); ++tile) {
    const Cycles start = clock[tile];
    const Cycles end = start + cycles[tile];
    clock[tile] = end;
    // A mask leaves an idle tile out, where a branch would stop the use of vectors.
    const Cycles idle = start == end ? never : 0;
    earliest_start = std::min(earliest_start, start | idle);
    earliest_end = std::min(earliest_end, end | idle);
    latest_start = std::max(latest_start, start & ~idle);
    latest_end = std::max(latest_end, end & ~idle);
  }
  times = {earliest_start, latest_start, earliest_end, latest_end};
}

}  // namespace

template <typename Value, typename Visit>
void CycleList::for_each_stretch(std::span<Value> by_tile, const Visit& visit) const {
  if (header_.stretches == 0) visit(by_tile, header_.base);
  const std::size_t offset_bytes = header_.offset_bytes();
  for (std::size_t position = 0; position < header_.stretches; ++position) {
    const Stretch own = stretch(position);
    const std::span<Value> values = by_tile.subspan(own.first, own.end - own.first);
    const char* const first = offsets() + (own.first_offset * offset_bytes);
    if (own.is_even) {
      visit(values, value(own, own.first));
    } else if (offset_bytes == 1) {
      visit(values, UnevenCycles<std::uint8_t>{header_.base, first});
    } else if (offset_bytes == 2) {
      visit(values, UnevenCycles<std::uint16_t>{header_.base, first});
    } else if (offset_bytes == 4) {
      visit(values, UnevenCycles<std::uint32_t>{header_.base, first});
    } else {
      visit(values, UnevenCycles<std::int64_t>{header_.base, first});
    }
  }
}

void CycleList::copy_to(std::span<double> cycles) const {
  for_each_stretch(cycles, [](auto copies, auto own) { copy_stretch(copies, own); });
}

void CycleList::add_to(std::span<Cycles> totals) const {
  for_each_stretch(totals, [](auto part, auto own) { add_stretch(part, own); });
}

CycleList::StartsAndEnds CycleList::advance(std::span<Cycles> clocks) const {
  StartsAndEnds times;
  for_each_stretch(clocks, [&times](auto part, auto own) { advance_stretch(part, own, times); });
  return times;
}

}  // namespace tilescope
