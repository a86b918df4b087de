// The relations between each tile's variables and the figures stored for that tile.

#include <algorithm>
#include <utility>

#include "core/ranges.hpp"
#include "formats/profile/memory.hpp"
#include "formats/profile/parallel_readers.hpp"
#include "formats/profile/plain_table.hpp"
#include "formats/profile/relations/checker.hpp"
#include "formats/profile/relations/overlaps.hpp"
#include "formats/profile/variables.hpp"
#include "model/liveness.hpp"

namespace tilescope::formats::profile {
namespace {

struct Stored {
  const Target& target;
  Part<TileMemory> memory;
  Part<std::vector<CategoryMemory>> category_memory;
  Part<Categories> categories;
  Part<Liveness> liveness;
  Part<std::map<std::uint32_t, std::string>> allocation_order;
};

struct TestedTile {
  TileId id;
  const TileVariables& read;
  std::vector<Placed> by_offset;
  /// Kept from tile to tile, since making one costs what the steps cost.
  std::optional<LiveBytes>& live;
};

Bytes stored_value(const BytesByTile& column, TileId tile) {
  if (column.empty()) throw_not_captured({}, "memory_by_tile lacks the column");
  return column[tile.value];
}

void test_total(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  Bytes occupied = 0;
  Bytes end = 0;
  for (const Placed& variable : tile.by_offset) {
    occupied += std::max<Bytes>(0, variable.end - std::max(variable.offset, end));
    end = std::max(end, variable.end);
  }
  tally.expect_equal(stored.memory->total[tile.id.value], occupied, "tile", tile.id.value);
}

void test_highest(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  Bytes highest = 0;
  for (const Variable& variable : tile.read.variables) highest = std::max(highest, variable.end());
  tally.expect_equal(stored.memory->total_including_gaps[tile.id.value], highest, "tile",
                     tile.id.value);
}

void test_categories(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  std::map<CategoryId, Bytes> by_id;
  for (const Variable& variable : tile.read.variables) by_id[variable.category] += variable.size;
  std::map<std::string_view, Bytes> sizes;
  for (const auto& [id, size] : by_id) {
    const auto category = stored.categories->find(id);
    if (category == stored.categories->end())
      throw_unreadable({}, "a variable's category is not in var_categories");
    sizes[category->second.name] += size;
  }
  for (const CategoryMemory& category : *stored.category_memory) {
    tally.expect_equal(category.total[tile.id.value], sizes[category.name], "a category on tile",
                       tile.id.value);
  }
}

void test_alignment(const Stored& /*stored*/, const TestedTile& tile, const Tally& tally) {
  for (const Variable& variable : tile.read.variables) {
    tally.expect(variable.alignment > 0 && variable.offset % variable.alignment == 0, "variable {}",
                 variable.id.value);
  }
}

void test_constraints(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  if (stored.target.element_offsets.empty())
    throw_not_captured({}, "the memory layout is not recorded");
  if (!tile.read.warnings.empty())
    tally.expect(false, "tile {}: a position is past its last variable", tile.id.value);
  for (const Variable& variable : tile.read.variables) {
    for (const VariableId other_id : variable.element_constraints) {
      const Variable* other = tile.read.find(other_id);
      const bool symmetric = other != nullptr && has(other->element_constraints, variable.id);
      tally.expect(symmetric, "variable {} names {}, but not the reverse", variable.id.value,
                   other_id.value);
      if (!symmetric || variable.offset > other->offset) continue;
      const auto last_element = stored.target.element_at(variable.end() - 1);
      const auto next_element = stored.target.element_at(other->offset);
      // Memory past the tile's end has no elements.
      tally.expect(!next_element || (last_element && *last_element < *next_element),
                   "variables {} and {} share an element", variable.id.value, other_id.value);
    }
  }
}

void test_allocation_order(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  const auto blob = stored.allocation_order->find(tile.id.value);
  if (blob == stored.allocation_order->end()) return;
  const Values ids = decode_varints(blob->second);
  const std::vector<Variable>& variables = tile.read.variables;
  std::vector<bool> is_listed(variables.size());
  for (const std::int64_t id : ids) {
    const Variable* variable = tile.read.find({static_cast<std::uint32_t>(id)});
    if (variable != nullptr && variable->id.value == id)
      is_listed[static_cast<std::size_t>(variable - variables.data())] = true;
  }
  tally.expect(ids.size() == variables.size() && std::ranges::count(is_listed, false) == 0,
               "tile {}", tile.id.value);
}

void test_shared_addresses(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  test_overlaps(*stored.liveness, tile.by_offset, tally);
}

void test_always_live(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  Bytes always_live = 0;
  for (const Variable& variable : tile.read.variables) {
    if (stored.liveness->always_live(variable.eq_class)) always_live += variable.size;
  }
  tally.expect_equal(stored_value(stored.memory->always_live, tile.id), always_live, "tile",
                     tile.id.value);
}

void test_peak(const Stored& stored, const TestedTile& tile, const Tally& tally) {
  LiveBytes& live = tile.live ? *tile.live : tile.live.emplace(stored.liveness->step_count());
  for (const Variable& variable : tile.read.variables) {
    if (!stored.liveness->always_live(variable.eq_class))
      live.add(stored.liveness->ranges(variable.eq_class), variable.size);
  }
  const Bytes peak = live.take_peak().bytes;
  tally.expect_equal(stored_value(stored.memory->not_always_live_peak, tile.id), peak, "tile",
                     tile.id.value);
}

std::map<std::uint32_t, std::string> read_allocation_order(Reader& reader) {
  std::map<std::uint32_t, std::string> blobs;
  for (Query row = reader.select("allocation_order_by_tile", {"tile", "order"}); row.next();) {
    std::ignore = row.varints(1);
    blobs[row.index(0)] = row.text(1);
  }
  return blobs;
}

void check_id_order(Reader& reader, const Tally& tally) {
  std::int64_t previous = 0;
  for_each_row(reader, "vars_info", {"var_id", "tile"}, {"var_id"}, [&](const auto& row) {
    const std::int64_t id = row.integer(0);
    const std::int64_t tile = row.integer(1);
    tally.expect(std::exchange(previous, tile) <= tile, "variable {}", id);
  });
}

void check_region_sums(const Stored& stored, const Tally& tally) {
  for (TileId tile; tile.value < stored.memory->total.size(); ++tile.value) {
    Bytes sum = 0;
    for (const BytesByTile& region : stored.memory->by_region_including_gaps)
      sum += stored_value(region, tile);
    tally.expect_equal(sum, stored.memory->total_including_gaps[tile.value] + 8, "tile",
                       tile.value);
  }
}

struct TileRelation {
  const char* name;
  const char* statement;
  void (*test)(const Stored&, const TestedTile&, const Tally&);
  Reliance reliance = Reliance::ReliedOn;
};

constexpr auto tile_relations = std::to_array<TileRelation>({
    {"memory.total", "A tile's total is the size of the union of its variables", test_total},
    {"memory.highest", "Its total including gaps is the highest address in use", test_highest},
    {"memory.categories", "A category's columns sum to the sizes of its variables",
     test_categories},
    {"memory.alignment", "Offsets are multiples of the alignment", test_alignment,
     Reliance::Observed},
    {"memory.constraints", "Element constraints are symmetric, and kept", test_constraints},
    {"memory.allocation-order", "The allocation order lists the tile's allocated variables",
     test_allocation_order, Reliance::Observed},
    {"liveness.overlaps", "Variables that share addresses are never live together",
     test_shared_addresses},
    {"liveness.always-live", "Always-live bytes are those of the always-live classes",
     test_always_live},
    {"liveness.tile-peaks", "Each tile's computed peak is the stored one", test_peak},
});

/// Of some tiles.
struct TileResults {
  std::array<RelationResult, tile_relations.size()> by_relation;
  bool could_be_read = true;
};

TileResults test_tiles(Reader& reader, const Stored& stored, std::optional<TileRange> in_id_order) {
  TileResults results;
  std::optional<LiveBytes> live;
  try {
    for_each_tile(reader, in_id_order, [&](const TileVariables& read) {
      const TestedTile tile{read.tile, read, placed_by_offset(read.variables), live};
      for (std::size_t index = 0; index < tile_relations.size(); ++index) {
        const Tally tally(results.by_relation.at(index));
        tally.guard([&] { tile_relations.at(index).test(stored, tile, tally); });
      }
    });
  } catch (const Unavailable&) {
    for (RelationResult& result : results.by_relation) Tally(result).guard([] { throw; });
    results.could_be_read = false;
  }
  return results;
}

/// In the order of the tiles.
std::vector<TileResults> test_all_tiles(Reader& reader, const Stored& stored, bool is_in_id_order) {
  if (!is_in_id_order) return {test_tiles(reader, stored, std::nullopt)};
  constexpr std::size_t tiles_in_share = 128;
  const std::size_t tiles = reader.tile_count();
  std::vector<TileResults> shares((tiles + tiles_in_share - 1) / tiles_in_share);
  read_in_parallel(reader, shares.size(), [&](Reader& own, std::size_t share) {
    const auto start_of = [tiles](std::size_t position) {
      return TileId{static_cast<std::uint32_t>(std::min(position * tiles_in_share, tiles))};
    };
    shares[share] = test_tiles(own, stored, TileRange{start_of(share), start_of(share + 1)});
  });
  return shares;
}

}  // namespace

void check_tiles(Reader& reader, Checker& checker) {
  const Stored stored{
      reader.target(),
      Part<TileMemory>::from([&] { return read_tile_memory(reader); }),
      Part<std::vector<CategoryMemory>>::from([&] { return read_category_memory(reader); }),
      Part<Categories>::from([&] { return read_categories(reader); }),
      Part<Liveness>::from([&] { return read_liveness(reader); }),
      Part<std::map<std::uint32_t, std::string>>::from(
          [&] { return read_allocation_order(reader); })};
  const std::vector<Tally> tallies = each_of(tile_relations, [&](const TileRelation& relation) {
    return checker.declare(relation.name, relation.statement, relation.reliance);
  });
  checker.check(
      "memory.id-order", "Variable ids rise with the tile",
      [&](const Tally& tally) { check_id_order(reader, tally); }, Reliance::Observed);
  const bool is_in_id_order = checker.results().back().status == RelationResult::Status::Holds;
  for (const TileResults& share : test_all_tiles(reader, stored, is_in_id_order)) {
    for (std::size_t index = 0; index < tallies.size(); ++index)
      tallies[index].add(share.by_relation.at(index));
    if (!share.could_be_read) break;
  }
  checker.check(
      "memory.region-sums", "The regions including gaps sum to 8 bytes more than the total",
      [&](const Tally& tally) { check_region_sums(stored, tally); }, Reliance::Observed);
}

}  // namespace tilescope::formats::profile
