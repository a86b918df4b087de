#pragma once

#include <cstdint>

namespace tilescope {

/// Zero when `whole` is.
inline double ratio(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace tilescope
