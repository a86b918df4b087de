#include "formats/json/non_finite.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace tilescope::formats {

void NonFiniteQuoter::quote(std::string& piece, bool last) {
  constexpr std::size_t longest_word = 9;
  piece.insert(0, std::exchange(held_back_, {}));
  const std::string_view text = piece;
  const std::size_t end = text.size() - (last ? 0 : std::min(longest_word, text.size()));
  std::string result;
  std::size_t copied = 0;
  std::size_t at = 0;
  for (; at < end; ++at) {
    const char c = text[at];
    if (c == '"') in_string_ = !in_string_;
    if (c == '\\' && in_string_) ++at;
    if (in_string_ || (c != 'N' && c != 'I' && c != '-')) continue;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!text.substr(at).starts_with(word)) continue;
      result.append(text.substr(copied, at - copied)).append("\"").append(word).append("\"");
      copied = at + word.size();
      at = copied - 1;
      break;
    }
  }
  at = std::min(at, text.size());
  held_back_ = text.substr(at);
  piece.resize(at);
  if (copied > 0) piece.replace(0, copied, result);
}

}  // namespace tilescope::formats
