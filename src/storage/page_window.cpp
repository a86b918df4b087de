#include "storage/page_window.hpp"

#include <algorithm>
#include <utility>

namespace tilescope::storage {

std::size_t PageWindow::read(const File& file, std::uint64_t offset, std::span<char> page) {
  constexpr std::uint64_t largest_window_bytes = 128U << 10U;
  const bool is_in_window =
      offset >= first_offset_ && offset + page.size() <= first_offset_ + bytes_.size();
  if (offset != streak_end_offset_) streak_offset_ = offset;
  streak_end_offset_ = offset + page.size();
  if (!is_in_window) {
    const std::uint64_t window_bytes = std::min(offset - streak_offset_, largest_window_bytes);
    if (window_bytes <= page.size()) return file.read(offset, page);
    // If the read throws, the window is left empty.
    std::string bytes = std::exchange(bytes_, {});
    bytes.resize(window_bytes);
    bytes.resize(file.read(offset, bytes));
    bytes_ = std::move(bytes);
    first_offset_ = offset;
  }
  return bytes_.copy(page.data(), page.size(), offset - first_offset_);
}

}  // namespace tilescope::storage
