#pragma once

#include "tilescope/storage/file_system.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::storage {

/// Connects, unless a location on that server is still in use.
Location locate_remote(const SshAddress& address);

}  // namespace tilescope::storage
