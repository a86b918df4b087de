#pragma once

#include "gui/memory/tile_charts.hpp"

// Panes about archive.a, the executables that are loaded onto the tiles.

namespace tilescope::gui {

/// Code, data and stack across tiles.
ScopeChart* make_image_chart(Session& session);
/// The selected tile's sections and symbols.
QWidget* make_image_tab(Session& session);

}  // namespace tilescope::gui
