#pragma once

#include "tilescope/report/report.hpp"

namespace tilescope {

/// Memory with one name, category and lifetime: on a tile a lowered variable, and on an IPU or
/// the device the sum of its pieces.
struct LiveItem {
  /// Without the number of the piece, so that it is the same on every tile.
  std::string name;
  std::string category;
  EqClassId eq_class;
  Bytes size = 0;
  std::optional<UnloweredId> unlowered;
  /// The lowered variable and its full name. Only on a tile.
  std::optional<VariableId> variable;
  std::string variable_name;
};

/// When the report has no lowered variables, these are its unlowered ones, without categories.
std::vector<LiveItem> live_items(const Report& report, Scope scope, const Progress& progress = {});

/// The category's name, or its number when the report does not name it.
std::string category_name(const Part<Categories>& categories, CategoryId id);

}  // namespace tilescope
