#pragma once

#include <string>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::storage {

/// Reads a local file for SQLite, which asks for one page at a time. While it asks for them in
/// order, one read fetches the next few too: never more than it has taken in that order so far.
class PageWindow {
 public:
  /// As File::read.
  std::size_t read(const File& file, std::uint64_t offset, std::span<char> page);

 private:
  std::string bytes_;
  std::uint64_t first_offset_ = 0;
  /// The pages that were last asked for, each just after the one before.
  std::uint64_t streak_offset_ = 0;
  std::uint64_t streak_end_offset_ = 0;
};

}  // namespace tilescope::storage
