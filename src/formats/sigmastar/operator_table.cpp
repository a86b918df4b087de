#include <fmt/core.h>

#include <charconv>

#include "formats/sigmastar/console_text.hpp"
#include "formats/sigmastar/sigmastar.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::sigmastar {
namespace {

std::string_view take_last_word(std::string_view& line) {
  const std::string_view word = line.substr(line.find_last_of(" \t") + 1);
  line = trimmed(line.substr(0, line.size() - word.size()));
  return word;
}

/// The number that a word ends in, as in "RX:7". The end of a time, as in "10:11:12", is none.
std::optional<std::size_t> index_ending(std::string_view word) {
  const std::size_t start = word.find_last_not_of(decimal_digits) + 1;
  const bool ends_a_time = start >= 2 &&
                           decimal_digits.find(word[start - 2]) != std::string::npos &&
                           std::string_view(":.,-/").find(word[start - 1]) != std::string::npos;
  std::size_t index = 0;
  if (ends_a_time ||
      std::from_chars(word.data() + start, word.data() + word.size(), index).ec != std::errc())
    return std::nullopt;
  return index;
}

}  // namespace

std::vector<std::string> read_operator_table(const File& file) {
  std::vector<std::string> types;
  // A row ends in "0 CONV_2D 7.880%". A saved console has prompts and other tables around them.
  for (const std::string& line : read_console_lines(file)) {
    std::string_view rest = line;
    const std::string_view share = take_last_word(rest);
    const std::string_view type = take_last_word(rest);
    const std::optional<std::size_t> index = index_ending(take_last_word(rest));
    if (!index || !share.ends_with('%') || share.find_first_of(".,") == std::string::npos) continue;
    // The table was printed again.
    if (*index == 0) types.clear();
    if (*index != types.size())
      throw_unreadable(file.display_path(),
                       fmt::format("has operator {} where {} should be", *index, types.size()),
                       "Save the whole table again.");
    types.emplace_back(type);
  }
  return types;
}

}  // namespace tilescope::formats::sigmastar
