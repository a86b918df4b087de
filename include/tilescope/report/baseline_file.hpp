#pragma once

#include "tilescope/model/baseline.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope {

/// Whether it is a file that says that it is a baseline, or is named like one that is broken.
bool is_baseline(const Location& location);

/// Both throw Unavailable. The file is written whole, or left as it was.
Baseline read_baseline(const Location& location);
void write_baseline(const Baseline& baseline, const std::string& path);

}  // namespace tilescope
