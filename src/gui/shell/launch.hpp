#pragma once

namespace tilescope::gui {

/// The whole of the tilescope program. Returns its exit status.
int launch(int argc, char** argv);

/// Sets the style, and the theme that the user last chose or else that suits the desktop.
void set_up_appearance();

}  // namespace tilescope::gui
