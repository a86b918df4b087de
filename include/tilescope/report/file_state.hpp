#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tilescope {

struct FileState {
  enum class Status : std::uint8_t { Present, Partial, Unreadable, Absent };

  Status status = Status::Present;
  /// What is wrong with it, or how to capture it.
  std::string note;
};

/// "present", "partial", "unreadable" or "absent".
std::string_view to_string(FileState::Status status);

}  // namespace tilescope
