#pragma once

#include <functional>

// The only two ways in which work passes between threads.
namespace tilescope::gui {

void in_background(std::function<void()> task);
/// From any thread. It runs later, from the event loop.
void on_gui_thread(std::function<void()> task);
/// Tasks post to the application, so it must outlast them.
void wait_for_background();

}  // namespace tilescope::gui
