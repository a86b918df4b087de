#include <algorithm>

#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

/// The nearest position at or before `at` that is not inside a character.
std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80) --at;
  return at;
}

std::string without_middle(std::string_view name) {
  constexpr std::size_t kept = 50;
  if (name.size() <= (2 * kept) + 10) return std::string(name);
  return std::string(name.substr(0, character_start(name, kept))) + "…" +
         std::string(name.substr(character_start(name, name.size() - kept)));
}

std::string shortened(std::string_view name) {
  constexpr std::size_t longest_copy = 90;
  constexpr std::size_t longest_other = 200;
  const std::size_t copy = name.find("Copy_");
  const std::size_t to = name.rfind("_to_");
  if (copy == std::string_view::npos || to == std::string_view::npos || to < copy)
    return name.size() > longest_other ? without_middle(name) : std::string(name);
  if (name.size() <= longest_copy) return std::string(name);
  // What it is copied for says more than where from.
  std::string rest(name.substr(to));
  const std::size_t end = rest.rfind('}');
  if (const std::size_t comma = rest.find(','); end != std::string::npos && comma < end)
    rest.replace(comma, end - comma, ",…");
  return without_middle(std::string(name.substr(0, copy)) + "Copy" + rest);
}

}  // namespace

std::string with_short_names(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(' '), text.size());
    result += shortened(text.substr(0, end));
    if (end < text.size()) result += ' ';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

}  // namespace tilescope
