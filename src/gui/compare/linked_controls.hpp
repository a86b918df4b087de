#pragma once

#include <QWidget>

namespace tilescope::gui {

/// Keeps two views of one kind alike: their tabs, choices, searches and the zoom of their charts.
/// Controls are paired by object name.
void link_controls(QWidget* first, QWidget* second);

}  // namespace tilescope::gui
