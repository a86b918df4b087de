#pragma once

#include <map>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::fuzz {

/// File names and their contents.
using Files = std::map<std::string, std::string>;

/// A folder of these files, held in memory.
Location memory_folder(const Files& files);

}  // namespace tilescope::fuzz
