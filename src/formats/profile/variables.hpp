#pragma once

#include "formats/profile/profile.hpp"
#include "tilescope/model/memory.hpp"
#include "tilescope/model/variables.hpp"

namespace tilescope::formats::profile {

Categories read_categories(Reader& reader);

/// Says whether variables found by the fast route are all of a tile's variables.
using TileCheck = std::function<bool(const TileVariables&)>;

/// Finds the tile's rows by binary search, which relies on ids rising with the tile. When
/// `complete` rejects the result, it scans the table instead.
TileVariables read_tile_variables(Reader& reader, TileId tile, const TileCheck& complete);

/// Visits every described tile in order. The variables have no names.
void for_each_tile(Reader& reader, const std::function<void(const TileVariables&)>& visit);

/// The lowered variables that come from one of the program's, in id order.
std::vector<std::pair<VariableId, UnloweredId>> read_variable_origins(Reader& reader);

/// One pass over all lowered variables.
VariableTotals read_variable_totals(Reader& reader);

}  // namespace tilescope::formats::profile
