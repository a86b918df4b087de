#pragma once

#include <span>
#include <string_view>

namespace tilescope::fuzz {

/// One parser, followed by the analyses that use what it read.
struct Target {
  std::string_view name;
  /// Returns whether the input was read. It throws only for a fault in Tilescope.
  bool (*run)(std::string_view input);
};

std::span<const Target> targets();

}  // namespace tilescope::fuzz
