#include "formats/sigmastar/console_text.hpp"

#include <algorithm>

#include "formats/text_file.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::sigmastar {
namespace {

std::string without_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\x1b' && text.substr(at + 1).starts_with('[')) {
      for (at += 2; at < text.size() && text[at] >= ' ' && text[at] < '@';) ++at;
    } else if (text.substr(at).starts_with("\xc2\xa0")) {
      plain += ' ';
      ++at;
    } else if (text[at] != '\0' && text[at] != '\x1a') {
      plain += text[at];
    }
  }
  return plain;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::vector<std::string> read_console_lines(const File& file) {
  constexpr std::uint64_t most_bytes = 16U << 20U;
  if (file.size_bytes() == 0) return {};
  if (file.size_bytes() > most_bytes)
    throw_unreadable(file.display_path(),
                     "is larger than 16 MiB, the limit for saved console output",
                     "Save only the part about the model.");
  const std::string text = without_escapes(read_text(file));
  std::vector<std::string> lines;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size() - 1);
    std::string_view line = rest.substr(0, end + 1);
    rest.remove_prefix(line.size());
    if (line.ends_with('\r') || line.ends_with('\n')) line.remove_suffix(1);
    if (line = trimmed(line); !line.empty()) lines.emplace_back(line);
  }
  return lines;
}

}  // namespace tilescope::formats::sigmastar
