#include "tilescope/model/cycle_list.hpp"

#include <algorithm>

#include "tilescope/core/part.hpp"

namespace tilescope {
namespace {

/// Shorter runs save little, and are slower to add than a value for each tile.
constexpr std::size_t shortest_mean_run = 8;

template <typename Number>
void store(char*& at, Number number) {
  std::memcpy(at, &number, sizeof(Number));
  at += sizeof(Number);
}

template <typename Offset>
std::string pack(CycleList::Header header, std::span<const Cycles> by_tile, std::size_t runs) {
  const bool constant = runs == 1;
  const bool by_run = !constant && runs * shortest_mean_run <= by_tile.size() &&
                      by_tile.size() <= std::numeric_limits<std::uint16_t>::max();
  header.width_bytes = constant ? 0 : sizeof(Offset);
  header.runs = by_run ? static_cast<std::uint16_t>(runs) : 0;
  const std::size_t offset_bytes = (by_run ? runs : by_tile.size()) * header.width_bytes;
  std::string packed(sizeof(header) + offset_bytes + (header.runs * sizeof(std::uint16_t)), '\0');
  char* offset = packed.data();
  store(offset, header);
  char* end = offset + offset_bytes;
  for (std::size_t tile = 0; !constant && tile < by_tile.size(); ++tile) {
    if (by_run && tile + 1 < by_tile.size() && by_tile[tile + 1] == by_tile[tile]) continue;
    store(offset, static_cast<Offset>(by_tile[tile] - header.base));
    if (by_run) store(end, static_cast<std::uint16_t>(tile + 1));
  }
  return packed;
}

std::string pack(std::span<const Cycles> by_tile) {
  CycleList::Header header{.base = by_tile.front()};
  std::size_t runs = 1;
  Cycles previous = by_tile.front();
  for (const Cycles cycles : by_tile) {
    header.base = std::min(header.base, cycles);
    header.largest = std::max(header.largest, cycles);
    header.sum += cycles;
    header.active_tiles += cycles > 0 ? 1 : 0;
    runs += cycles == previous ? 0 : 1;
    previous = cycles;
  }
  const Cycles range = header.largest - header.base;
  if (range <= 0xff) return pack<std::uint8_t>(header, by_tile, runs);
  if (range <= 0xffff) return pack<std::uint16_t>(header, by_tile, runs);
  if (range <= 0xffffffff) return pack<std::uint32_t>(header, by_tile, runs);
  return pack<std::int64_t>(header, by_tile, runs);
}

}  // namespace

Cycles CycleList::operator[](std::size_t tile) const {
  if (header_.runs == 0) return value(tile);
  std::size_t low = 0;
  for (std::size_t high = header_.runs - 1U; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (end_of(middle) <= tile) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return value(low);
}

CycleListId CycleLists::add(std::span<const Cycles> by_tile) {
  constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30U;
  const std::string packed = pack(by_tile);
  const std::size_t known = pool_.size();
  const StringId id = pool_.intern(packed);
  if (pool_.size() > known) size_bytes_ += packed.size();
  if (size_bytes_ > most_bytes)
    throw_unreadable({}, "The trace has more than 8 GiB of distinct per-tile cycles, the limit");
  return {id.value};
}

CycleListId CycleLists::add_totals(Cycles largest, Cycles sum, std::uint32_t active_tiles) {
  std::string packed(sizeof(CycleList::Header), '\0');
  char* at = packed.data();
  store(at, CycleList::Header{.largest = largest, .sum = sum, .active_tiles = active_tiles});
  return {pool_.intern(packed).value};
}

}  // namespace tilescope
