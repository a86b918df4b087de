#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "tilescope/core/table.hpp"

namespace tilescope {

/// Zero when `whole` is.
inline double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// "12.5%"
inline std::string percent(std::int64_t part, std::int64_t whole) {
  return display_text(ratio(part, std::max<std::int64_t>(whole, 1)), Unit::Fraction);
}

}  // namespace tilescope
