#pragma once

#include "storage/ssh/host_config.hpp"
#include "storage/ssh/settings.hpp"

namespace tilescope::storage {

/// The first thing in a host's set-up that libssh would not treat as ssh does, in a few words.
/// Empty when there is none. A setting that is not known here counts as such a thing.
std::string what_libssh_lacks(const HostConfig& host, const SshSettings& settings,
                              const SshOptions& options);

}  // namespace tilescope::storage
