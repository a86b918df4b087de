#pragma once

#include "tilescope/analysis/address_space.hpp"
#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/table.hpp"

namespace tilescope {

/// A row for each of the tile's entries. With a `base` other than 0 it gives addresses instead of
/// offsets, and with `sources` a column of source lines.
Table tile_variable_table(const std::shared_ptr<const AddressSpace>& space, Bytes base,
                          const std::optional<VariableSources>& sources);

Table neighbour_table(const std::vector<Neighbour>& neighbours);

}  // namespace tilescope
