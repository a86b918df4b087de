#pragma once

#include "tilescope/analysis/what_if/what_if.hpp"

namespace tilescope {

/// "Halve", "Scale micro batch"
std::string_view title_of(Change::Action action);
/// "Halve cache/table"
std::string title_of(const Change& change);

/// The arguments of `tilescope-cli what-if` that make these changes.
std::vector<std::string> arguments_of(const std::vector<Change>& changes);
/// The same, quoted for a shell.
std::string command_line_of(const std::vector<Change>& changes);

/// For each change: what it assumes, and how many bytes it could not classify.
std::vector<std::string> assumptions_of(const WhatIf& outcome);

}  // namespace tilescope
