#pragma once

#include <span>

#include "gui/details/view.hpp"

namespace tilescope::gui {

/// In the order of the side menu, and of ViewId.
std::span<const ViewInfo> all_views();

}  // namespace tilescope::gui
