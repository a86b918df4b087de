#pragma once

#include <string_view>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats {

/// Far more than any machine has: 256 Mk2 IPUs have 376,832.
inline constexpr std::uint32_t most_tiles = 1U << 20U;

/// Refuses what commonly stands in for a report file: nothing, a Git LFS pointer, or an archive.
/// `head` is the file's first bytes.
void reject_placeholder(const File& file, std::string_view head);

}  // namespace tilescope::formats
