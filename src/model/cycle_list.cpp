// The loops over every tile of a step. Opening a trace is little else, so they are built for the
// widest vector instructions that the processor has.

#include <algorithm>

#include "tilescope/model/trace.hpp"

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
#define TILESCOPE_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define TILESCOPE_VECTORISED
#endif

namespace tilescope {
namespace {

template <typename Offset>
struct Offsets {
  const char* bytes;
  Cycles base;

  [[gnu::always_inline]] Cycles operator()(std::size_t tile) const {
    Offset offset = 0;
    std::memcpy(&offset, bytes + (tile * sizeof(Offset)), sizeof(Offset));
    return base + offset;
  }
};

struct Constant {
  Cycles base;

  [[gnu::always_inline]] Cycles operator()(std::size_t /*tile*/) const { return base; }
};

template <bool Measured, typename CyclesOf>
[[gnu::always_inline]] inline CycleList::Passage add(CyclesOf cycles_of, Cycles* __restrict clocks,
                                                     std::size_t tiles) {
  constexpr Cycles never = std::numeric_limits<Cycles>::max();
  Cycles earliest_start = never;
  Cycles latest_start = 0;
  Cycles earliest_end = never;
  Cycles latest_end = 0;
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    const Cycles start = clocks[tile];
    const Cycles end = clocks[tile] = start + cycles_of(tile);
    if constexpr (Measured) {
      const Cycles idle = start == end ? never : 0;
      earliest_start = std::min(earliest_start, start | idle);
      earliest_end = std::min(earliest_end, end | idle);
      latest_start = std::max(latest_start, start & ~idle);
      latest_end = std::max(latest_end, end & ~idle);
    }
  }
  return {earliest_start, latest_start, earliest_end, latest_end};
}

template <bool Measured>
[[gnu::always_inline]] inline CycleList::Passage add_any(const CycleList::Header& header,
                                                         const char* offsets,
                                                         std::span<Cycles> clocks) {
  switch (header.width_bytes) {
    case 0:
      return add<Measured>(Constant{header.base}, clocks.data(), clocks.size());
    case 1:
      return add<Measured>(Offsets<std::uint8_t>{offsets, header.base}, clocks.data(),
                           clocks.size());
    case 2:
      return add<Measured>(Offsets<std::uint16_t>{offsets, header.base}, clocks.data(),
                           clocks.size());
    case 4:
      return add<Measured>(Offsets<std::uint32_t>{offsets, header.base}, clocks.data(),
                           clocks.size());
    default:
      return add<Measured>(Offsets<std::int64_t>{offsets, header.base}, clocks.data(),
                           clocks.size());
  }
}

TILESCOPE_VECTORISED void add_list(const CycleList::Header& header, const char* offsets,
                                   std::span<Cycles> totals) {
  add_any<false>(header, offsets, totals);
}

TILESCOPE_VECTORISED CycleList::Passage advance_by_list(const CycleList::Header& header,
                                                        const char* offsets,
                                                        std::span<Cycles> clocks) {
  return add_any<true>(header, offsets, clocks);
}

}  // namespace

void CycleList::add_to(std::span<Cycles> totals) const {
  add_list(header_, offsets_, totals);
}

CycleList::Passage CycleList::advance(std::span<Cycles> clocks) const {
  return advance_by_list(header_, offsets_, clocks);
}

}  // namespace tilescope
