#pragma once

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats {

/// Reads a text file as UTF-8, piece by piece. A file is UTF-8, unless its byte order mark says
/// that it is UTF-16, as Windows tools save it.
class TextReader {
 public:
  explicit TextReader(const File& file);

  /// The text of about the next `bytes` of the file. Throws Unavailable for broken UTF-16.
  std::string read(std::size_t bytes);
  [[nodiscard]] bool at_end() const { return at_end_; }
  [[nodiscard]] std::uint64_t offset() const { return offset_; }

 private:
  const File& file_;
  /// As iconv names it. Null for UTF-8.
  const char* encoding_ = nullptr;
  std::uint64_t offset_ = 0;
  bool at_end_ = false;
};

/// The whole file as UTF-8. Throws Unavailable if it is empty or stands in for another.
std::string read_text(const File& file);

}  // namespace tilescope::formats
