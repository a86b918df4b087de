#pragma once

#include "formats/profile/profile.hpp"
#include "model/variables.hpp"
#include "tilescope/model/memory.hpp"

namespace tilescope::formats::profile {

Categories read_categories(Reader& reader);

/// Says whether variables found by the fast route are all of a tile's variables.
using TileCheck = std::function<bool(const TileVariables&)>;

/// Finds the tile's rows by binary search, which relies on ids rising with the tile. When
/// `complete` rejects the result, it scans the table instead.
TileVariables read_tile_variables(Reader& reader, TileId tile, const TileCheck& complete);

/// Visits tiles in order. The variables have no names. Where ids are known to rise with the tile,
/// `in_id_order` says which tiles. Without it they are all, and SQLite has to sort the table.
void for_each_tile(Reader& reader, std::optional<TileRange> in_id_order,
                   const std::function<void(const TileVariables&)>& visit);

/// The lowered variables that come from one of the program's, in id order.
std::vector<std::pair<VariableId, UnloweredId>> read_variable_origins(Reader& reader);

/// Returns the largest variable id. Throws Unavailable when there are none.
std::int64_t require_variables(Reader& reader);

/// Where the tile's rows start, if ids rise with the tile.
std::int64_t first_id_on(Reader& reader, TileId tile, std::int64_t last_id);

/// The compiler ends a variable's name with '#' and the number of the piece.
std::string_view without_piece_mark(std::string_view base);

// Passes over all lowered variables, each on several threads.

VariableNames read_variable_names(Reader& reader);
VariablePieces read_variable_pieces(Reader& reader);
VariableColumns read_variable_columns(Reader& reader);

/// Those that take memory, largest first.
std::vector<UnloweredVariable> read_unlowered_variables(Reader& reader);
/// Each variable's bytes on every tile, in the order of `ids`.
std::vector<BytesByTile> read_unlowered_by_tile(Reader& reader, std::span<const UnloweredId> ids);
/// For a profile without lowered variables: the same bytes, under their unlowered names.
std::vector<GroupedBytes> read_grouped_bytes(Reader& reader, Scope scope);
VariableContexts read_variable_contexts(Reader& reader);

}  // namespace tilescope::formats::profile
