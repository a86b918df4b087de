#pragma once

#include <QStyle>

// The size of the whole interface.
namespace tilescope::gui {

/// 1 is the desktop's own size.
double interface_zoom();
/// Scales the font, the style sheet and the icons. It is kept within the steps of
/// next_zoom_percent.
void set_interface_zoom(int percent);
/// The next step from the present size: larger for a positive direction, and else smaller.
int next_zoom_percent(int direction);

/// A length at the present size.
int zoomed(int pixels);
/// The style sheet with its lengths and font sizes at the present size.
QString zoomed_style_sheet(const QString& sheet);
/// Fusion, with icons and boxes that follow the zoom.
QStyle* make_zooming_style();

}  // namespace tilescope::gui
