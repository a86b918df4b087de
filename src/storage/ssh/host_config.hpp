#pragma once

#include <vector>

#include "tilescope/storage/ssh.hpp"

namespace tilescope::storage {

/// What the SSH configuration says about one host, with paths and tokens expanded.
struct HostConfig {
  enum class NewKey : std::uint8_t { Ask, Accept, Refuse };

  /// As the user wrote it, for messages.
  std::string alias;
  std::string host_name;
  std::string user;
  std::uint16_t port = 22;
  std::string host_key_alias;
  std::vector<std::string> known_hosts;
  std::vector<std::string> global_known_hosts;
  NewKey new_key = NewKey::Ask;
  std::vector<std::string> identities;
  bool identities_only = false;
  /// The agent's socket. Empty for no agent.
  std::string agent;
  bool keys = true;
  bool interactive = true;
  bool password = true;
  /// BatchMode: nothing may be asked.
  bool silent = false;
  std::chrono::seconds timeout{};
  /// Only on the first host of a route.
  std::string proxy_command;
};

/// The jump hosts in order, and then the host itself. Throws ConnectionError.
std::vector<HostConfig> resolve_route(const SshAddress& address, const SshOptions& options);

}  // namespace tilescope::storage
