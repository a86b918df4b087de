#pragma once

#include "gui/panes/table_pane.hpp"

namespace tilescope::gui {

/// The largest tensors of the whole device. Activating one selects the tile that has most of it.
TablePane* make_tensors_pane(Session& session);

}  // namespace tilescope::gui
