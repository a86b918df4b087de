#pragma once

#include <string_view>

namespace tilescope {

/// The broad kinds that categories of variable fall into.
enum class CategoryGroup : unsigned char {
  Data,
  Message,
  Rearrangement,
  VertexState,
  Code,
  ExchangeCode,
  Other
};

CategoryGroup group_of(std::string_view category);
std::string_view to_string(CategoryGroup group);

/// One line on a category of variable. Empty for one that Tilescope does not know.
std::string_view explain_category(std::string_view category);

/// One line on a variable that the compiler adds, known by its name. Empty for any other.
std::string_view explain_variable(std::string_view name);

}  // namespace tilescope
