// The configuration is read by `ssh -G`, which connects to nothing. libssh 0.10 reads only part of
// it, and turns ProxyJump into a shell command that ignores -F and can ask for no password.

#include "storage/ssh/host_config.hpp"

#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <system_error>

#include "storage/ssh/address.hpp"
#include "storage/ssh/sockets.hpp"

namespace tilescope::storage {
namespace {

using Settings = std::multimap<std::string, std::string>;

[[noreturn]] void fail(const std::string& message) {
  throw ConnectionError(ConnectionError::Kind::Configuration, message);
}

std::string run_ssh(const std::vector<std::string>& arguments, std::chrono::seconds timeout) {
  auto [ours, theirs] = make_socket_pair();
  std::optional<ChildProcess> ssh;
  try {
    ssh.emplace(arguments, std::exchange(theirs, Descriptor()), true);
  } catch (const std::system_error& error) {
    fail(fmt::format("{}. Tilescope asks it for your SSH configuration: install openssh-client.",
                     error.what()));
  }
  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 1; count > 0;) {
    if (!wait_readable(ours.get(), timeout))
      fail("ssh -G timed out reading your SSH configuration. Check its 'Match exec' lines.");
    count = ::read(ours.get(), buffer.data(), buffer.size());
    output.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  if (!ssh->succeeded())
    fail("The SSH configuration cannot be read: " + output.substr(0, output.find_first_of("\r\n")));
  return output;
}

Settings read_settings(const SshAddress& address, const SshOptions& options) {
  std::vector<std::string> arguments{"ssh", "-G", "-T"};
  if (!options.config_file.empty()) arguments.insert(arguments.end(), {"-F", options.config_file});
  if (!address.user.empty()) arguments.insert(arguments.end(), {"-l", address.user});
  if (address.port) arguments.insert(arguments.end(), {"-p", std::to_string(*address.port)});
  arguments.insert(arguments.end(), {"--", address.host});
  std::istringstream lines(run_ssh(arguments, options.timeout));
  Settings settings;
  for (std::string key, value; lines >> key && lines.ignore() && std::getline(lines, value);)
    settings.emplace(key, value);
  return settings;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// ssh prints these with spaces between them, and without quotes. All are absolute.
std::vector<std::string> split_paths(const std::string& text) {
  std::vector<std::string> paths;
  for (const std::string& word : split(text, ' ')) {
    if (paths.empty() || word.starts_with('/') || word.starts_with('~')) {
      paths.push_back(word);
    } else {
      paths.back() += ' ' + word;
    }
  }
  std::erase(paths, "none");
  return paths;
}

class Expander {
 public:
  explicit Expander(const HostConfig& host)
      : tokens_{{'%', "%"},
                {'h', host.host_name},
                {'n', host.alias},
                {'p', std::to_string(host.port)},
                {'r', host.user}} {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> buffer{};
    if (::getpwuid_r(::getuid(), &entry, buffer.data(), buffer.size(), &found) == 0 &&
        found != nullptr)
      tokens_.insert({{'d', entry.pw_dir}, {'u', entry.pw_name}});
  }

  [[nodiscard]] std::string operator()(std::string text) const {
    if (text.starts_with("~/")) text.replace(0, 1, "%d");
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const auto token = text[at] == '%' ? tokens_.find(text[at + 1]) : tokens_.end();
      result.append(token == tokens_.end() ? std::string(1, text[at]) : token->second);
      if (token != tokens_.end()) ++at;
    }
    return result;
  }

 private:
  std::map<char, std::string> tokens_;
};

std::string agent_socket(std::string named) {
  if (named.empty() || named == "SSH_AUTH_SOCK") named = "$SSH_AUTH_SOCK";
  if (!named.starts_with('$')) return named == "none" ? "" : named;
  const char* value = std::getenv(named.c_str() + 1);
  return value == nullptr ? "" : value;
}

/// Also returns its jump hosts.
std::pair<HostConfig, std::vector<std::string>> resolve(const SshAddress& address,
                                                        const SshOptions& options) {
  const Settings settings = read_settings(address, options);
  const auto get = [&](const char* key) {
    return settings.contains(key) ? settings.find(key)->second : std::string();
  };
  const auto number = [&](const char* key) { return std::strtol(get(key).c_str(), nullptr, 10); };
  const auto allows = [&](const char* key, const char* method) {
    const std::string preferred = get("preferredauthentications");
    return get(key) != "no" && get(key) != "false" &&
           (preferred.empty() || preferred.find(method) != std::string::npos);
  };
  HostConfig host{.alias = address.host,
                  .host_name = get("hostname"),
                  .user = get("user"),
                  .port = static_cast<std::uint16_t>(number("port")),
                  .host_key_alias = get("hostkeyalias"),
                  .known_hosts = split_paths(get("userknownhostsfile")),
                  .global_known_hosts = split_paths(get("globalknownhostsfile")),
                  .identities_only = get("identitiesonly") == "yes",
                  .agent = options.use_agent ? agent_socket(get("identityagent")) : "",
                  .keys = allows("pubkeyauthentication", "publickey"),
                  .interactive = allows("kbdinteractiveauthentication", "keyboard-interactive"),
                  .password = allows("passwordauthentication", "password"),
                  .silent = get("batchmode") == "yes",
                  .timeout = number("connecttimeout") > 0
                                 ? std::chrono::seconds(number("connecttimeout"))
                                 : options.timeout};
  if (const std::string strict = get("stricthostkeychecking"); strict != "ask")
    host.new_key = strict == "true" ? HostConfig::NewKey::Refuse : HostConfig::NewKey::Accept;
  const Expander expand(host);
  if (!options.identity_file.empty()) host.identities.push_back(options.identity_file);
  for (auto [entry, end] = settings.equal_range("identityfile"); entry != end; ++entry)
    host.identities.push_back(expand(entry->second));
  if (const std::string command = get("proxycommand"); !command.empty() && command != "none") {
    check_names(command.find("%r") == std::string::npos ? "" : host.user, host.host_name);
    host.proxy_command = expand(command);
  }
  return {host,
          get("proxyjump") == "none" ? std::vector<std::string>() : split(get("proxyjump"), ',')};
}

}  // namespace

std::vector<HostConfig> resolve_route(const SshAddress& address, const SshOptions& options) {
  constexpr std::size_t longest_route = 8;
  std::vector<HostConfig> route;
  // As in ssh, only the first of a list of jump hosts may have a way of its own to be reached.
  for (std::vector<SshAddress> pending{address}; !pending.empty();) {
    if (route.size() == longest_route)
      fail(address.host + ": its ProxyJump entries loop. Correct the SSH configuration.");
    auto [host, jumps] = resolve(pending.back(), options);
    pending.pop_back();
    if (!pending.empty()) {
      host.proxy_command.clear();
      jumps.clear();
    }
    for (const std::string& jump : jumps)
      pending.push_back(parse_authority(jump.starts_with("ssh://") ? jump.substr(6) : jump));
    route.insert(route.begin(), std::move(host));
  }
  return route;
}

}  // namespace tilescope::storage
