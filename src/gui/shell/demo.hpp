#pragma once

#include <string>

#include "tilescope/core/progress.hpp"

namespace tilescope::gui {

/// The folder of the demo report in the user's cache, made first if this build has not made it.
std::string demo_folder(const Progress& progress);

}  // namespace tilescope::gui
