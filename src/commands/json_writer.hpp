#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>

#include "core/table.hpp"

namespace tilescope::commands {

using Json = nlohmann::ordered_json;

/// For a key that the object lacks. Unlike `object[key]`, it does not search all other keys first.
void add_member(Json& object, std::string key, Json value);

/// Stands for `tables[index]` in a value that is given to write_json: an array with an object for
/// each row.
Json table_placeholder(std::size_t index);

/// One row as an object. Columns called "a.b" go into an object a, which is null when they are all
/// missing.
Json row_to_json(const Table& table, std::size_t row);

/// Indented, and as ASCII so that no name can drive a terminal.
void write_json(const Json& value, std::span<const Table> tables, std::ostream& out);

}  // namespace tilescope::commands
