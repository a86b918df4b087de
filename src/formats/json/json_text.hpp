#pragma once

#include <nlohmann/json_fwd.hpp>

#include "tilescope/core/progress.hpp"
#include "tilescope/model/compilation.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats {

/// Parses a whole JSON file, in UTF-8 or UTF-16, of at most `most_bytes` and bounded depth.
nlohmann::json parse_json(const File& file, std::uint64_t most_bytes, const Progress& progress);

/// A small free-form JSON file, such as framework.json.
ValueTree read_json_tree(const File& file, const Progress& progress);

}  // namespace tilescope::formats
