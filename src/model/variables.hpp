#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/string_pool.hpp"
#include "model/tile_pieces.hpp"
#include "tilescope/core/ids.hpp"

namespace tilescope {

struct Category {
  std::string name;
  /// The compiler's own words.
  std::string description;
};
using Categories = std::map<CategoryId, Category>;

/// An allocated lowered variable.
struct Variable {
  VariableId id;
  std::string name;
  /// The name without the number of the piece: the same on every tile.
  std::string base_name;
  Bytes offset = 0;
  Bytes size = 0;
  Bytes alignment = 0;
  CategoryId category;
  EqClassId eq_class;
  std::optional<UnloweredId> unlowered;
  bool constant = false;
  bool executable = false;
  bool needs_interleaved = false;
  /// It must lie in the lowest 256 KiB.
  bool needs_low_memory = false;
  /// The variables that it may not share a memory element with.
  std::vector<VariableId> element_constraints;

  [[nodiscard]] Bytes end() const { return offset + size; }
};

struct TileVariables {
  TileId tile;
  /// In id order.
  std::vector<Variable> variables;
  std::vector<std::string> warnings;

  [[nodiscard]] const Variable* find(VariableId id) const;
};

/// Offsets [begin, end) in a tile's memory.
struct AddressRange {
  Bytes begin = 0;
  Bytes end = 0;

  [[nodiscard]] Bytes size() const { return end - begin; }
  bool operator==(const AddressRange&) const = default;
};

/// The union of the variables' addresses, as ascending ranges that do not touch.
std::vector<AddressRange> occupied_ranges(const std::vector<Variable>& variables);

/// A variable as the program declared it, or a group that the compiler named (`vertexCode`).
struct UnloweredVariable {
  UnloweredId id;
  std::string name;
  /// Over the whole device.
  Bytes size = 0;
};

/// The part of an unlowered variable that has one lifetime.
struct GroupedBytes {
  UnloweredId id;
  std::string name;
  EqClassId eq_class;
  Bytes size = 0;
};

/// Lowered variables summed over each IPU's tiles.
struct VariableTotals {
  struct Entry {
    IpuId ipu;
    StringId name;
    CategoryId category;
    EqClassId eq_class;
    std::optional<UnloweredId> unlowered;
    Bytes size = 0;
    /// The largest of its pieces'.
    Bytes alignment = 1;
  };
  std::vector<Entry> entries;
  StringPool names;

  [[nodiscard]] const Entry& operator[](EntryId id) const { return entries[id.value]; }
};

/// How each of those sums is divided among the tiles, which takes many times their memory.
struct VariablePieces {
  VariableTotals totals;
  /// Indexed by TileId.
  std::vector<TilePieces> by_tile;
};

/// The report's number for a variable's base name.
using NameId = Id<struct NameTag>;

struct VariableNames {
  StringPool strings;
  /// By NameId. Two may lead to one string.
  std::unordered_map<std::uint32_t, StringId> by_id;
};

/// All allocated lowered variables in id order, with an array for each field.
struct VariableColumns {
  /// In `unlowered`, for a variable that the compiler made.
  static constexpr UnloweredId none{std::numeric_limits<std::uint32_t>::max()};

  std::vector<VariableId> id;
  std::vector<TileId> tile;
  std::vector<NameId> name;
  std::vector<Bytes> size;
  std::vector<std::uint32_t> offset_bytes;
  std::vector<std::uint32_t> alignment_bytes;
  std::vector<CategoryId> category;
  std::vector<EqClassId> eq_class;
  std::vector<UnloweredId> unlowered;
};

/// The debug contexts that made each unlowered variable.
using VariableContexts = std::map<UnloweredId, std::vector<ContextId>>;

}  // namespace tilescope
