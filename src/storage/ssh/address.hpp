#pragma once

#include "tilescope/storage/ssh.hpp"

namespace tilescope::storage {

/// Throws Unavailable unless both are safe as an argument and inside a shell command.
void check_names(std::string_view user, std::string_view host);

/// `[user@]host[:port]`, as in a URI or in ProxyJump.
SshAddress parse_authority(std::string_view text);

}  // namespace tilescope::storage
