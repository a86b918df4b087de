// The parts of PoplarReport that describe memory and variables.

#include <fmt/core.h>

#include <algorithm>

#include "formats/profile/memory.hpp"
#include "formats/profile/pieces.hpp"
#include "formats/profile/unlowered.hpp"
#include "formats/profile/variables.hpp"
#include "report/poplar/state.hpp"
#include "tilescope/core/allocator.hpp"

namespace tilescope {

namespace profile = formats::profile;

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
  return state_->load(state_->tile_memory, progress, profile::read_tile_memory);
}

const Part<std::vector<CategoryMemory>>& PoplarReport::category_memory(
    const Progress& progress) const {
  return state_->load(state_->category_memory, progress, profile::read_category_memory);
}

Part<std::vector<VertexMemory>> PoplarReport::compute_set_memory(Scope scope,
                                                                 const Progress& progress) const {
  return Part<std::vector<VertexMemory>>::from(
      state_->reading(progress, [&](profile::Reader& reader) {
        return profile::read_compute_set_memory(reader, target()->tiles_of(scope));
      }));
}

Part<std::vector<VertexMemory>> PoplarReport::vertex_type_memory(Scope scope,
                                                                 const Progress& progress) const {
  return Part<std::vector<VertexMemory>>::from(
      state_->reading(progress, [&](profile::Reader& reader) {
        return profile::read_vertex_type_memory(reader, target()->tiles_of(scope));
      }));
}

Part<std::vector<ExchangeMemory>> PoplarReport::exchange_memory(Scope scope,
                                                                const Progress& progress) const {
  return Part<std::vector<ExchangeMemory>>::from(
      state_->reading(progress, [&](profile::Reader& reader) {
        return profile::read_exchange_memory(reader, *programs(progress),
                                             target()->tiles_of(scope));
      }));
}

const Part<Categories>& PoplarReport::categories(const Progress& progress) const {
  return state_->load(state_->categories, progress, profile::read_categories);
}

Part<TileVariables> PoplarReport::tile_variables(TileId tile, const Progress& progress) const {
  constexpr std::size_t most_kept = 32;
  std::shared_ptr<Lazy<TileVariables>> kept;
  {
    const std::scoped_lock lock(state_->tiles_mutex);
    if (state_->tiles.size() == most_kept) state_->tiles.clear();
    kept = state_->tiles.try_emplace(tile, std::make_shared<Lazy<TileVariables>>()).first->second;
  }
  return state_->load(*kept, progress, [&](profile::Reader& reader) {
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
    open_->warn(variables.warnings);
    return variables;
  });
}

const Part<VariableTotals>& PoplarReport::variable_totals(const Progress& progress) const {
  return state_->variable_totals.get(progress, [&](const Progress& shared) {
    VariableTotals totals = open_->index().get(
        "variable totals", shared, state_->reading(shared, profile::read_variable_totals));
    if (!state_->keeps_pieces) {
      totals.by_tile.clear();
      return_freed_memory();
    }
    return totals;
  });
}

void PoplarReport::keep_no_pieces() {
  state_->keeps_pieces = false;
}

VariableColumns PoplarReport::variable_columns(const Progress& progress) const {
  return state_->reading(progress, profile::read_variable_columns)();
}

const Part<VariableNames>& PoplarReport::variable_names(const Progress& progress) const {
  return state_->load(state_->variable_names, progress, profile::read_variable_names);
}

void PoplarReport::visit_tiles(const std::vector<NameId>* only, const TileVisitor& visit,
                               const std::function<void()>& restart,
                               const Progress& progress) const {
  state_->reading(progress, [&](profile::Reader& reader) {
    profile::visit_tiles(reader, only, visit, restart);
  })();
}

const Part<std::vector<UnloweredVariable>>& PoplarReport::unlowered_variables(
    const Progress& progress) const {
  return state_->load(state_->unlowered_variables, progress, profile::read_unlowered_variables);
}

Part<std::vector<BytesByTile>> PoplarReport::unlowered_by_tile(std::span<const UnloweredId> ids,
                                                               const Progress& progress) const {
  return Part<std::vector<BytesByTile>>::from(state_->reading(
      progress,
      [&](profile::Reader& reader) { return profile::read_unlowered_by_tile(reader, ids); }));
}

Part<std::vector<GroupedBytes>> PoplarReport::grouped_bytes(Scope scope,
                                                            const Progress& progress) const {
  return Part<std::vector<GroupedBytes>>::from(state_->reading(
      progress,
      [&](profile::Reader& reader) { return profile::read_grouped_bytes(reader, scope); }));
}

const Part<VariableContexts>& PoplarReport::variable_contexts(const Progress& progress) const {
  return state_->load_indexed(open_->index(), "variable contexts", state_->variable_contexts,
                              progress, profile::read_variable_contexts);
}

}  // namespace tilescope
