#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>
#include <variant>

#include "tilescope/core/table.hpp"

namespace tilescope::cli {

using Json = nlohmann::ordered_json;

struct LazyElements {
  std::size_t count = 0;
  std::function<Json(std::size_t)> element;
};
/// A table is an array with an object for each row.
using LazyArray = std::variant<Table, LazyElements>;

/// Stands for `arrays[index]` in a value that is given to write_json.
Json array_placeholder(std::size_t index);

/// One row as an object. Columns called "a.b" go into an object a, which is null when they are all
/// missing.
Json row_to_json(const Table& table, std::size_t row);

/// Indented, and as ASCII so that no name can drive a terminal.
void write_json(const Json& value, std::span<const LazyArray> arrays, std::ostream& out);

}  // namespace tilescope::cli
