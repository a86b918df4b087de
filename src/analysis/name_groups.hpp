#pragma once

#include <functional>
#include <optional>
#include <string>

namespace tilescope {

/// Maps a name to its group: what `pattern` (RE2) captures or else matches, or without a pattern
/// the first `depth` parts of its path, or else the name itself. Throws std::invalid_argument for
/// a bad pattern.
std::function<std::string(const std::string&)> name_grouper(std::optional<std::size_t> depth,
                                                            const std::string& pattern);

}  // namespace tilescope
