#pragma once

#include <QDialog>

namespace tilescope::gui {

/// Each change is stored at once. `changed` is for those that the open views must follow.
QDialog* make_preferences_dialog(QWidget* parent, std::function<void()> changed);

}  // namespace tilescope::gui
