#pragma once

#include <string>
#include <vector>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats::sigmastar {

/// The lines of a saved console, without colour codes, timestamps in front, spaces around them or
/// empty ones. Empty for a file too large to be one.
std::vector<std::string> read_console_lines(const File& file);

std::string_view trimmed(std::string_view text);

}  // namespace tilescope::formats::sigmastar
