#pragma once

#include <optional>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats {

/// Turns a text file into UTF-8 without a byte order mark, piece by piece. Windows tools save text
/// as UTF-16, which is told by its mark or by the zeros of its first characters.
class TextDecoder {
 public:
  /// Each piece but the last has an even number of bytes.
  void decode(std::string& piece);

 private:
  enum class Encoding : std::uint8_t { Utf8, Utf16Little, Utf16Big };

  std::optional<Encoding> encoding_;
  char32_t high_surrogate_ = 0;
};

/// The whole file as UTF-8. Throws Unavailable if it is empty or stands in for another.
std::string read_text(const File& file);

}  // namespace tilescope::formats
