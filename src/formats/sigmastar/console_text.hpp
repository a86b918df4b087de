#pragma once

#include <string>
#include <vector>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats::sigmastar {

inline constexpr std::string_view decimal_digits = "0123456789";

/// The lines of a saved console, without colour codes, spaces around them or empty ones. Empty for
/// a file too large to be one. A terminal may have put anything in front of each line.
std::vector<std::string> read_console_lines(const File& file);

std::string_view trimmed(std::string_view text);

}  // namespace tilescope::formats::sigmastar
