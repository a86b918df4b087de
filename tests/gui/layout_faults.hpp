#pragma once

#include <QWidget>

namespace tilescope::test {

/// What keeps the visible part of `root` from being read: text that is cut off or drawn over other
/// text, a main chart that is too low, a table whose main figure is out of sight, a chart without
/// a name, and a pane that is empty without saying why. One line for each.
QStringList layout_faults(const QWidget* root);

}  // namespace tilescope::test
