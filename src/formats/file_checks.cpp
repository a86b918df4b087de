#include "formats/file_checks.hpp"

#include "tilescope/core/part.hpp"

namespace tilescope::formats {

void reject_placeholder(const File& file, std::string_view head) {
  if (head.empty()) {
    throw_unreadable(file.display_path(), "is empty",
                     "The program may have stopped before writing it, or the disk was full.");
  }
  if (head.starts_with("version https://git-lfs")) {
    throw_unreadable(file.display_path(), "is a Git LFS pointer, not the file itself",
                     "Fetch the file with 'git lfs pull'.");
  }
  if (head.starts_with("\x1f\x8b") || head.starts_with("PK\x03\x04")) {
    throw_unreadable(file.display_path(), "is a compressed archive", "Unpack it first.");
  }
}

}  // namespace tilescope::formats
