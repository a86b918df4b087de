#pragma once

#include <string_view>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats {

/// Refuses what commonly stands in for a report file: nothing, a Git LFS pointer, or an archive.
/// `head` is the file's first bytes.
void reject_placeholder(const File& file, std::string_view head);

}  // namespace tilescope::formats
