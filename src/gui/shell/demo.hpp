#pragma once

#include <string>

#include "tilescope/core/progress.hpp"

namespace tilescope::gui {

enum class Demo : std::uint8_t { Report, Sweep, SigmaStar };

/// The folder of a synthetic example in the user's cache, which is made when it is first wanted.
std::string demo_folder(Demo demo, const Progress& progress);

}  // namespace tilescope::gui
