#include "formats/profile/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "formats/profile/plain_table.hpp"
#include "formats/unread_files.hpp"

namespace tilescope::formats::profile {
namespace {

enum Column : std::uint8_t {
  VarId,
  Tile,
  Bitset,
  Size,
  CategoryColumn,
  EqClass,
  Unlowered,
  NameBase,
  Offset,
  Alignment,
  Constraints,
  NamePrefix,
  NameSuffix
};

constexpr std::int64_t allocated_bit = 1 << 0;
constexpr std::int64_t constant_bit = 1 << 1;
constexpr std::int64_t executable_bit = 1 << 3;
constexpr std::int64_t low_memory_bit = 1 << 5;
constexpr std::int64_t interleaved_bit = 1 << 7;

/// Up to and including `last`, in the order of Column.
std::vector<std::string_view> variable_columns(Column last) {
  std::vector<std::string_view> columns{"var_id",
                                        "tile",
                                        "bitset",
                                        "size_bytes",
                                        "category",
                                        "equivalence_class",
                                        "unlowered_var_id?",
                                        "name_base_id",
                                        "offset",
                                        "alignment",
                                        "element_constraints?",
                                        "name_prefix__vertex_field_?",
                                        "name_suffix?"};
  columns.resize(last + 1U);
  return columns;
}

Query select_variables(Reader& reader, Column last, std::string_view tail) {
  return reader.select("vars_info", variable_columns(last), tail);
}

/// Looks up the shared first parts of names one at a time: the table can be large.
class BaseNames {
 public:
  explicit BaseNames(Reader& reader)
      : lookup_(reader.select("vars_string_table", {"id", "string"}, "WHERE id = ?")) {}

  const std::string& operator[](std::uint32_t id) {
    const auto [entry, added] = known_.try_emplace(id);
    if (added) {
      if (!lookup_.bind({id}).next())
        lookup_.fail(0, fmt::format("lacks {}, which a variable refers to", id));
      entry->second = lookup_.text(1);
    }
    return entry->second;
  }

 private:
  Query lookup_;
  std::unordered_map<std::uint32_t, std::string> known_;
};

/// Collects one tile's rows, in id order.
class TileBuilder {
 public:
  /// Changes nothing if reading the row fails. Returns null for one that is not allocated.
  template <typename Row>
  Variable* add(const Row& row) {
    const VariableId id{row.index(VarId)};
    const std::int64_t bits = row.integer(Bitset);
    if ((bits & allocated_bit) == 0) {
      ids_by_position_.push_back(id);
      return nullptr;
    }
    const Values positions = row.is_null(Constraints) ? Values() : row.varints(Constraints);
    variables_.push_back({.id = id,
                          .offset = row.integer(Offset),
                          .size = row.integer(Size),
                          .alignment = row.integer(Alignment),
                          .category = {row.index(CategoryColumn)},
                          .eq_class = {row.index(EqClass)},
                          .unlowered = row.template optional_id<UnloweredId>(Unlowered),
                          .constant = (bits & constant_bit) != 0,
                          .executable = (bits & executable_bit) != 0,
                          .needs_interleaved = (bits & interleaved_bit) != 0,
                          .needs_low_memory = (bits & low_memory_bit) != 0});
    ids_by_position_.push_back(id);
    for (const std::int64_t position : positions)
      constraints_.push_back({variables_.size() - 1, static_cast<std::size_t>(position)});
    return &variables_.back();
  }

  void add_named(const Query& row, BaseNames& names) {
    Variable* const variable = add(row);
    if (variable == nullptr) return;
    if (!row.is_null(NamePrefix)) variable->name = "__vertexField_" + row.text(NamePrefix);
    const std::string& base = names[row.index(NameBase)];
    variable->name.append(base).append(row.view(NameSuffix));
    variable->base_name = without_piece_mark(base);
  }

  TileVariables finish(TileId tile, const std::string& path) {
    TileVariables result{tile, std::exchange(variables_, {}), {}};
    bool dangling = false;
    for (const auto [variable, position] : constraints_) {
      if (position < ids_by_position_.size()) {
        result.variables[variable].element_constraints.push_back(ids_by_position_[position]);
      } else {
        dangling = true;
      }
    }
    if (dangling) {
      result.warnings.push_back(
          fmt::format("{}: some element constraints on tile {} name no variable, and are left out.",
                      path, tile.value));
    }
    // The next tile probably has about as many.
    variables_.reserve(result.variables.size() * 9 / 8);
    ids_by_position_.clear();
    constraints_.clear();
    return result;
  }

 private:
  struct Constraint {
    /// In `variables_`.
    std::size_t variable = 0;
    /// Of the other one, among all of the tile's rows, allocated or not.
    std::size_t position = 0;
  };

  std::vector<VariableId> ids_by_position_;
  std::vector<Variable> variables_;
  std::vector<Constraint> constraints_;
};

}  // namespace

std::int64_t require_variables(Reader& reader) {
  const bool has_table = reader.has("vars_info");
  const std::optional<std::int64_t> last =
      has_table ? reader.last_rowid("vars_info") : std::nullopt;
  if (const std::optional<std::string>& dump = reader.profile().variable_dump; dump && !last) {
    Absence elsewhere = unread_variable_dump(*dump);
    elsewhere.kind = Absence::Kind::NotCaptured;
    throw Unavailable(elsewhere);
  }
  if (!last) {
    throw_not_captured(
        reader.path(),
        has_table ? "has no lowered variables" : "has no lowered variables (no table vars_info)",
        "Capture the report with the engine option autoReport.outputLoweredVars set to true.");
  }
  return std::clamp<std::int64_t>(*last, 0, largest_value);
}

std::string_view without_piece_mark(std::string_view base) {
  if (base.ends_with('#')) base.remove_suffix(1);
  return base;
}

std::int64_t first_id_on(Reader& reader, TileId tile, std::int64_t last_id) {
  Query probe = select_variables(reader, Tile, "WHERE var_id >= ? ORDER BY var_id LIMIT 1");
  std::int64_t low = 0;
  std::int64_t high = last_id + 1;
  while (low < high) {
    const std::int64_t middle = low + ((high - low) / 2);
    if (probe.bind({middle}).next() && probe.index(Tile) < tile.value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Categories read_categories(Reader& reader) {
  Categories categories;
  for (Query row = reader.select("var_categories", {"id", "name", "description?"}); row.next();) {
    categories[{row.index(0)}] = {row.text(1), row.text(2)};
  }
  return categories;
}

TileVariables read_tile_variables(Reader& reader, TileId tile, const TileCheck& complete) {
  const std::int64_t last_id = require_variables(reader);
  BaseNames names(reader);
  TileBuilder builder;

  Query run = select_variables(reader, NameSuffix, "WHERE var_id >= ? ORDER BY var_id");
  run.bind({first_id_on(reader, tile, last_id)});
  while (run.next() && run.index(Tile) == tile.value) builder.add_named(run, names);
  if (TileVariables found = builder.finish(tile, reader.path()); complete(found)) return found;

  Query scan = select_variables(reader, NameSuffix, "WHERE tile = ? ORDER BY var_id");
  for (scan.bind({tile.value}); scan.next();) builder.add_named(scan, names);
  return builder.finish(tile, reader.path());
}

void for_each_tile(Reader& reader, std::optional<TileRange> in_id_order,
                   const std::function<void(const TileVariables&)>& visit) {
  const std::int64_t last_id = require_variables(reader);
  const auto count = static_cast<std::uint32_t>(reader.tile_count());
  const TileRange tiles = in_id_order.value_or(TileRange{{0}, {count}});
  TileBuilder builder;
  TileId tile = tiles.first;
  const auto go_to = [&](TileId next) {
    for (; tile < next; ++tile.value) {
      reader.progress().report("Reading variables", tile.value, count);
      visit(builder.finish(tile, reader.path()));
    }
  };
  const auto add = [&](const auto& row) {
    go_to({row.index(Tile, count)});
    builder.add(row);
  };
  if (in_id_order) {
    KeyRange ids{"var_id"};
    if (tiles.first.value > 0) ids.first = first_id_on(reader, tiles.first, last_id);
    if (tiles.end.value < count) ids.end = first_id_on(reader, tiles.end, last_id);
    for_each_row(reader, "vars_info", variable_columns(Constraints), ids, add);
  } else {
    for (Query row = select_variables(reader, Constraints, "ORDER BY tile, var_id"); row.next();)
      add(row);
  }
  go_to(tiles.end);
}

std::vector<std::pair<VariableId, UnloweredId>> read_variable_origins(Reader& reader) {
  require_variables(reader);
  std::vector<std::pair<VariableId, UnloweredId>> origins;
  ScanProgress scan(reader, "vars_info", "Reading variables");
  for (Query row = reader.select("vars_info", {"var_id", "unlowered_var_id"},
                                 "WHERE unlowered_var_id IS NOT NULL ORDER BY var_id");
       row.next();) {
    scan.at(row.index(0));
    origins.push_back({{row.index(0)}, {row.index(1)}});
  }
  return origins;
}

}  // namespace tilescope::formats::profile
