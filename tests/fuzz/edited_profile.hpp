#pragma once

#include "fuzz/memory_folder.hpp"

namespace tilescope::fuzz {

/// A tiny sample with a run, changed as `edits` say. Most changes to a database's bytes only test
/// SQLite, so the input is a list of changes to its cells: a byte each for the table, column, row,
/// kind of change and length, and then that many bytes.
Files edited_sample(std::string_view edits);

}  // namespace tilescope::fuzz
