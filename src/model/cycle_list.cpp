#include "model/cycle_list.hpp"

#include <algorithm>
#include <array>

#include "tilescope/core/part.hpp"

namespace tilescope {
namespace {

/// A shorter run saves little, and is slower to add than a value for each tile.
constexpr std::size_t shortest_even_stretch = 16;

template <typename Number>
void store(char*& at, Number number) {
  std::memcpy(at, &number, sizeof(Number));
  at += sizeof(Number);
}

using Runs = std::span<const CycleLists::Run>;

bool is_even_stretch(const CycleLists::Run& run) {
  return run.tiles >= shortest_even_stretch;
}

/// A short run's length cannot be predicted. So each run fills as much as the longest of those
/// would, and the next one overwrites the surplus. There must be room for that after the last.
template <typename Offset>
void store_offsets(char* at, Runs runs, Cycles base) {
  for (const CycleLists::Run& run : runs) {
    std::array<Offset, shortest_even_stretch> copies{};
    copies.fill(static_cast<Offset>(run.cycles - base));
    std::memcpy(at, copies.data(), sizeof(copies));
    at += (is_even_stretch(run) ? 1 : run.tiles) * sizeof(Offset);
  }
}

/// All but the number of stretches.
CycleList::Header header_of(Runs runs) {
  Cycles least = runs.front().cycles;
  Cycles largest = 0;
  Cycles sum = 0;
  std::size_t active_tiles = 0;
  for (const auto [tiles, cycles] : runs) {
    least = std::min(least, cycles);
    largest = std::max(largest, cycles);
    sum += cycles * static_cast<Cycles>(tiles);
    active_tiles += cycles > 0 ? tiles : 0;
  }
  return {least, largest, sum, static_cast<std::uint32_t>(active_tiles)};
}

std::vector<CycleList::StretchEnd> stretch_ends_of(Runs runs) {
  std::vector<CycleList::StretchEnd> ends;
  CycleList::StretchEnd end;
  for (auto run = runs.begin(); run != runs.end();) {
    std::size_t tiles = 0;
    for (; run != runs.end() && !is_even_stretch(*run); ++run) tiles += run->tiles;
    // Short runs together are a stretch with an offset for each tile.
    const bool is_even = tiles == 0;
    if (is_even) tiles = (run++)->tiles;
    end.tile += static_cast<std::uint32_t>(tiles);
    end.offset += static_cast<std::uint32_t>(is_even ? 1 : tiles);
    ends.push_back(end);
  }
  return ends;
}

}  // namespace

std::string CycleLists::pack(Runs runs) {
  CycleList::Header header = header_of(runs);
  if (runs.size() == 1) return {reinterpret_cast<const char*>(&header), sizeof(header)};

  const std::vector<CycleList::StretchEnd> ends = stretch_ends_of(runs);
  header.stretches = static_cast<std::uint32_t>(ends.size());
  const std::size_t size_bytes =
      sizeof(header) + std::span(ends).size_bytes() + (ends.back().offset * header.offset_bytes());
  std::string packed(size_bytes + (shortest_even_stretch * header.offset_bytes()), '\0');
  char* at = packed.data();
  store(at, header);
  for (const CycleList::StretchEnd own : ends) store(at, own);
  switch (header.offset_bytes()) {
    case 1:
      store_offsets<std::uint8_t>(at, runs, header.base);
      break;
    case 2:
      store_offsets<std::uint16_t>(at, runs, header.base);
      break;
    case 4:
      store_offsets<std::uint32_t>(at, runs, header.base);
      break;
    default:
      store_offsets<std::int64_t>(at, runs, header.base);
  }
  packed.resize(size_bytes);
  return packed;
}

Cycles CycleList::operator[](std::size_t tile) const {
  if (header_.stretches == 0) return header_.base;
  std::size_t low = 0;
  for (std::size_t high = header_.stretches - 1; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (load<StretchEnd>(ends_, middle).tile <= tile) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return value(stretch(low), tile);
}

CycleListId CycleLists::add(std::span<const Cycles> by_tile) {
  std::vector<Run> runs;
  runs.reserve(by_tile.size());
  for (auto first = by_tile.begin(); first != by_tile.end();) {
    const auto end =
        std::find_if(first, by_tile.end(), [own = *first](Cycles cycles) { return cycles != own; });
    runs.push_back({static_cast<std::size_t>(end - first), *first});
    first = end;
  }
  return add_runs(runs);
}

CycleListId CycleLists::add_packed(std::string_view packed) {
  constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30U;
  const StringId id = pool_.intern(packed);
  if (id.value == headers_.size()) {
    std::memcpy(&headers_.emplace_back(), &packed.front(), sizeof(CycleList::Header));
    size_bytes_ += packed.size();
  }
  if (size_bytes_ > most_bytes)
    throw_unreadable({}, "The trace has more than 8 GiB of distinct per-tile cycles, the limit");
  return {id.value};
}

CycleListId CycleLists::add_totals(Cycles largest, Cycles sum, std::uint32_t active_tiles) {
  std::string packed(sizeof(CycleList::Header), '\0');
  char* at = packed.data();
  store(at, CycleList::Header{.largest = largest, .sum = sum, .active_tiles = active_tiles});
  return add_packed(packed);
}

}  // namespace tilescope
