#include "tilescope/model/trace.hpp"

#include <algorithm>

#include "tilescope/core/part.hpp"

namespace tilescope {
namespace {

template <typename Offset>
void pack(CycleList::Header header, std::span<const Cycles> by_tile, std::string& packed) {
  header.width_bytes = header.largest == header.base ? 0 : sizeof(Offset);
  packed.assign(reinterpret_cast<const char*>(&header), sizeof(header));
  packed.resize(sizeof(header) + (by_tile.size() * header.width_bytes));
  for (std::size_t tile = 0; header.width_bytes > 0 && tile < by_tile.size(); ++tile) {
    const auto offset = static_cast<Offset>(by_tile[tile] - header.base);
    std::memcpy(&packed[sizeof(header) + (tile * sizeof(Offset))], &offset, sizeof(Offset));
  }
}

}  // namespace

CycleListId CycleLists::add(std::span<const Cycles> by_tile) {
  constexpr std::uint64_t most_bytes = std::uint64_t{8} << 30U;
  CycleList::Header header{.base = by_tile.front()};
  for (const Cycles cycles : by_tile) {
    header.base = std::min(header.base, cycles);
    header.largest = std::max(header.largest, cycles);
    header.sum += cycles;
    header.active_tiles += cycles > 0 ? 1 : 0;
  }
  std::string packed;
  if (const Cycles range = header.largest - header.base; range <= 0xff) {
    pack<std::uint8_t>(header, by_tile, packed);
  } else if (range <= 0xffff) {
    pack<std::uint16_t>(header, by_tile, packed);
  } else if (range <= 0xffffffff) {
    pack<std::uint32_t>(header, by_tile, packed);
  } else {
    pack<std::int64_t>(header, by_tile, packed);
  }
  const std::size_t known = pool_.size();
  const StringId id = pool_.intern(packed);
  if (pool_.size() > known) size_bytes_ += packed.size();
  if (size_bytes_ > most_bytes)
    throw_unreadable({}, "The trace has more than 8 GiB of distinct per-tile cycles, the limit");
  return {id.value};
}

std::string Trace::label(ExecutedId id) const {
  const Step& step = steps[id.value];
  if (step.name.value != 0) return std::string(strings[step.name]);
  if (strings[step.type] != "Sync") return std::string(strings[step.type]);
  return step.kind == StepKind::ExternalSync ? "External Sync" : "Internal Sync";
}

}  // namespace tilescope
