#include "model/cycle_list.hpp"

#include <algorithm>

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

template <typename Offset>
void store_offsets(char* at, Runs runs, Cycles base) {
  for (const CycleLists::Run& run : runs) {
    const auto offset = static_cast<Offset>(run.cycles - base);
    store(at, offset);
    if (is_even_stretch(run)) continue;
    for (std::size_t tile = 1; tile < run.tiles; ++tile) store(at, offset);
  }
}

}  // namespace

std::string CycleLists::pack(Runs runs) {
  CycleList::Header header{.base = runs.front().cycles};
  std::vector<CycleList::StretchEnd> ends;
  CycleList::StretchEnd end;
  for (const CycleLists::Run& run : runs) {
    const auto tiles = static_cast<std::uint32_t>(run.tiles);
    header.base = std::min(header.base, run.cycles);
    header.largest = std::max(header.largest, run.cycles);
    header.sum += run.cycles * tiles;
    header.active_tiles += run.cycles > 0 ? tiles : 0;
    if (!is_even_stretch(run)) {
      end = {end.tile + tiles, end.offset + tiles};
      continue;
    }
    const bool follows_short_runs = end.tile > (ends.empty() ? 0 : ends.back().tile);
    if (follows_short_runs) ends.push_back(end);
    end = {end.tile + tiles, end.offset + 1};
    ends.push_back(end);
  }
  if (!is_even_stretch(runs.back())) ends.push_back(end);
  if (runs.size() == 1) return {reinterpret_cast<const char*>(&header), sizeof(header)};

  header.stretches = static_cast<std::uint32_t>(ends.size());
  std::string packed(
      sizeof(header) + (ends.size() * sizeof(end)) + (end.offset * header.offset_bytes()), '\0');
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
