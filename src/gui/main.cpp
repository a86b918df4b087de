#include "gui/shell/launch.hpp"

int main(int argc, char** argv) {
  return tilescope::gui::launch(argc, argv);
}
