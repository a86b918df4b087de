#pragma once

#include <sstream>

#include "tilescope/core/text.hpp"

namespace tilescope::storage {

/// A server's text, made safe to show. Each line ends in a line feed.
inline std::string printable_lines(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);)
    result += printable(line.substr(0, line.find('\r'))) + '\n';
  return result;
}

}  // namespace tilescope::storage
