#include "storage/ssh/address.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "tilescope/core/part.hpp"

namespace tilescope {
namespace {

constexpr std::string_view scheme = "ssh://";

bool is_plain(std::string_view name, std::string_view punctuation) {
  return name.size() < 256 && !name.starts_with('-') && std::ranges::all_of(name, [&](char c) {
           return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                  punctuation.find(c) != std::string_view::npos;
         });
}

/// The colon after the host, passing over those of an IPv6 address in brackets.
std::size_t colon_after_host(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::size_t bracket = text.find('[');
  const bool bracketed = bracket < colon && (bracket == 0 || text[bracket - 1] == '@');
  return bracketed ? text.find(':', std::min(text.find(']'), text.size())) : colon;
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const std::string_view digits = text.substr(at + 1, 2);
    const bool escaped =
        text[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    result += escaped ? static_cast<char>(byte) : text[at];
    if (escaped) at += 2;
  }
  return result;
}

}  // namespace

void storage::check_names(std::string_view user, std::string_view host) {
  if (host.empty() || !is_plain(host, "._-:%") || !is_plain(user, "._-@+")) {
    throw_unreadable(user.empty() ? std::string(host) : fmt::format("{}@{}", user, host),
                     "is not a valid host and user: they may hold letters, digits and . _ -, and "
                     "may not start with -",
                     "For a local path with a colon, put ./ in front.");
  }
}

SshAddress storage::parse_authority(std::string_view text) {
  SshAddress address;
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    address.user = text.substr(0, at);
    text.remove_prefix(at + 1);
  }
  if (const std::size_t colon = colon_after_host(text); colon != std::string_view::npos) {
    std::uint16_t port = 0;
    if (std::from_chars(text.data() + colon + 1, text.data() + text.size(), port).ptr !=
            text.data() + text.size() ||
        port == 0)
      throw_unreadable(std::string(text), "has no valid port: that is a number from 1 to 65535");
    address.port = port;
    text = text.substr(0, colon);
  }
  address.host =
      text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
  check_names(address.user, address.host);
  return address;
}

std::optional<SshAddress> SshAddress::parse(std::string_view text) {
  const bool is_uri = text.starts_with(scheme);
  if (is_uri) text.remove_prefix(scheme.size());
  const std::size_t end = is_uri ? std::min(text.find('/'), text.size()) : colon_after_host(text);
  if (!is_uri && (end == std::string_view::npos || end == 0 || text.find('/') < end))
    return std::nullopt;
  SshAddress address = storage::parse_authority(text.substr(0, end));
  address.path = is_uri ? percent_decoded(text.substr(end)) : std::string(text.substr(end + 1));
  const std::string_view home = is_uri ? "/~" : "~";
  if (address.path == home || address.path.starts_with(std::string(home) + '/'))
    address.path.erase(0, address.path.find_first_not_of('/', home.size()));
  return address;
}

std::string SshAddress::text_with(std::string_view other_path) const {
  const std::string authority = (user.empty() ? "" : user + "@") +
                                (host.find(':') == std::string::npos ? host : "[" + host + "]");
  if (!port) return authority + ":" + std::string(other_path);
  std::string text =
      fmt::format("{}{}:{}{}", scheme, authority, *port, other_path.starts_with('/') ? "" : "/~/");
  for (const char c : other_path) text.append(c == '%' ? "%25" : std::string(1, c));
  return text;
}

}  // namespace tilescope
