#pragma once

#include <QWidget>

namespace tilescope::gui {

/// Moves the focus to the next control as they are laid out. Qt's own order is that in which they
/// were made. Returns false if there is none.
bool focus_in_reading_order(QWidget* window, bool forwards);

}  // namespace tilescope::gui
