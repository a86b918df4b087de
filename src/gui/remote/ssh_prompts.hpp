#pragma once

#include <optional>
#include <string>

#include "tilescope/storage/ssh.hpp"

namespace tilescope::gui {

/// Gives the storage layer the SSH preferences. Its questions become dialogs, or with
/// `on_terminal` go to the terminal, if there is one. A `client` overrides the preference.
void set_up_ssh(std::string config_file, bool on_terminal = false,
                std::optional<SshClientKind> client = {});

/// After a preference has changed.
void apply_ssh_preferences();

}  // namespace tilescope::gui
