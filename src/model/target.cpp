#include "tilescope/model/target.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tilescope/core/part.hpp"

namespace tilescope {

std::string Scope::name() const {
  if (kind_ == Kind::Device) return "Device";
  return (kind_ == Kind::Ipu ? "IPU " : "Tile ") + std::to_string(index_);
}

std::uint32_t Target::ipus_per_replica() const {
  const std::int64_t copies = replicas.value_or(1);
  const bool divides = copies > 0 && ipus % copies == 0;
  return std::min(divides ? static_cast<std::uint32_t>(ipus / copies) : ipus, described_ipus());
}

bool Target::has(Scope scope) const {
  return scope.index() < (scope.kind() == Scope::Kind::Ipu ? described_ipus() : described_tiles);
}

TileRange Target::tiles_of(Scope scope) const {
  if (!has(scope)) {
    throw_not_captured({}, fmt::format("{} is not in this report, which describes tiles 0 to {}",
                                       scope.name(), described_tiles - 1));
  }
  if (scope.kind() == Scope::Kind::Device) return {{0}, {described_tiles}};
  const std::uint32_t size = scope.kind() == Scope::Kind::Ipu ? tiles_per_ipu : 1;
  return {{scope.index() * size}, {(scope.index() + 1) * size}};
}

std::optional<std::uint32_t> Target::element_at(Bytes offset) const {
  const auto after = std::ranges::upper_bound(element_offsets, offset);
  if (after == element_offsets.begin() || offset >= bytes_per_tile) return std::nullopt;
  return static_cast<std::uint32_t>(after - element_offsets.begin() - 1);
}

}  // namespace tilescope
