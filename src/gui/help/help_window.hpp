#pragma once

#include <QWidget>

namespace tilescope::gui {

/// Shows a page of the manual, such as "glossary", at a heading if one is given. The pages are
/// those of docs/, built into the program.
void show_help(QWidget* parent, const QString& page, const QString& heading = {});

void show_about(QWidget* parent);

}  // namespace tilescope::gui
