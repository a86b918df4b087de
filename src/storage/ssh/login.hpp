#pragma once

#include <libssh/libssh.h>

#include "storage/ssh/host_config.hpp"

namespace tilescope::storage {

/// A session that has exchanged keys, on its way to being logged in.
struct Login {
  ssh_session session;
  const HostConfig& host;
  /// Empty when there is nobody to ask.
  std::function<std::optional<std::string>(const SshQuestion&)> ask;
};

/// Both throw ConnectionError.
void check_host_key(const Login& login);
void authenticate(const Login& login);

/// Tells libssh under which name, and in which files, the host's key is known.
void name_known_hosts(ssh_session session, const HostConfig& host);

}  // namespace tilescope::storage
