// The parts of PoplarReport that describe memory and variables.

#include <fmt/core.h>

#include "formats/profile/memory.hpp"
#include "formats/profile/variables.hpp"
#include "report/poplar/loading.hpp"

namespace tilescope {

namespace {

/// Whether the variables account for the tile's stored figures. Empty when there are none.
std::optional<bool> matches_stored(const PoplarReport& report, const TileVariables& found,
                                   const Progress& progress) {
  const auto* categories = report.category_memory(progress).get();
  if (categories == nullptr) return std::nullopt;
  Bytes difference = 0;
  for (const Variable& variable : found.variables) difference += variable.size;
  for (const CategoryMemory& category : *categories) difference -= category.total[found.tile.value];
  return difference == 0;
}

}  // namespace

const Part<TileMemory>& PoplarReport::tile_memory(const Progress& progress) const {
  return kept_part("tile memory", progress, profile::read_tile_memory);
}

const Part<std::vector<CategoryMemory>>& PoplarReport::category_memory(
    const Progress& progress) const {
  return kept_part("category memory", progress, profile::read_category_memory);
}

Part<std::vector<VertexMemory>> PoplarReport::compute_set_memory(Scope scope,
                                                                 const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_compute_set_memory(reader, target()->tiles_of(scope));
  });
}

Part<std::vector<VertexMemory>> PoplarReport::vertex_type_memory(Scope scope,
                                                                 const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_vertex_type_memory(reader, target()->tiles_of(scope));
  });
}

Part<CategoryRegions> PoplarReport::category_regions(std::string_view name,
                                                     const Progress& progress) const {
  return read_part(progress, [name](profile::Reader& reader) {
    return profile::read_category_regions(reader, name);
  });
}

const Part<Categories>& PoplarReport::categories(const Progress& progress) const {
  return kept_part("categories", progress, profile::read_categories);
}

Part<TileVariables> PoplarReport::tile_variables(TileId tile, const Progress& progress) const {
  const auto read = [&](profile::Reader& reader) {
    std::ignore = target()->tiles_of(Scope(tile));
    TileVariables variables =
        profile::read_tile_variables(reader, tile, [&](const TileVariables& found) {
          return matches_stored(*this, found, reader.progress()).value_or(false);
        });
    if (!matches_stored(*this, variables, reader.progress()).value_or(true)) {
      variables.warnings.push_back(
          fmt::format("{}: the variables of tile {} do not add up to the sizes stored for it, so "
                      "some may be missing. Check it with 'tilescope-cli doctor'.",
                      reader.path(), tile.value));
    }
    client_.files().warn(variables.warnings);
    return variables;
  };
  // The part is returned as a copy, so this client need not hold every tile that it has seen.
  return stored<StoreEntry::Lifetime::Recent>(
      StoreClient(client_), fmt::format("tile {}", tile.value), progress,
      [&](const Progress& shared) { return read_profile(shared, read); });
}

const Part<VariableTotals>& PoplarReport::variable_totals(const Progress& progress) const {
  return indexed_part(*this, "variable totals", progress,
                      [](const PoplarReport& own, const Progress& shared) {
                        return own.variable_pieces(shared)->totals;
                      });
}

const Part<VariablePieces>& PoplarReport::variable_pieces(const Progress& progress) const {
  return indexed_part<StoreEntry::Lifetime::Large>(*this, "variable pieces", progress,
                                                   from_profile(profile::read_variable_pieces));
}

VariableColumns PoplarReport::variable_columns(const Progress& progress) const {
  return read_profile(progress, profile::read_variable_columns);
}

const Part<VariableNames>& PoplarReport::variable_names(const Progress& progress) const {
  return derived_part(*this, "variable names", progress,
                      from_profile(profile::read_variable_names));
}

const Part<std::vector<UnloweredVariable>>& PoplarReport::unlowered_variables(
    const Progress& progress) const {
  return derived_part(*this, "unlowered variables", progress,
                      from_profile(profile::read_unlowered_variables));
}

Part<std::vector<BytesByTile>> PoplarReport::unlowered_by_tile(std::span<const UnloweredId> ids,
                                                               const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_unlowered_by_tile(reader, ids);
  });
}

Part<std::vector<GroupedBytes>> PoplarReport::grouped_bytes(Scope scope,
                                                            const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_grouped_bytes(reader, scope);
  });
}

const Part<VariableContexts>& PoplarReport::variable_contexts(const Progress& progress) const {
  return indexed_part(*this, "variable contexts", progress,
                      from_profile(profile::read_variable_contexts));
}

}  // namespace tilescope
