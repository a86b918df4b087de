#pragma once

#include <QDialog>

namespace tilescope::gui {

/// Each change is stored, and takes effect, at once.
QDialog* make_preferences_dialog(QWidget* parent);

}  // namespace tilescope::gui
