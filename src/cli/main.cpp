#include <unistd.h>

#include <iostream>

#include "cli/cli.hpp"

int main(int argc, char** argv) {
  return tilescope::cli::run({argv + 1, argv + argc}, std::cout, std::cerr,
                             isatty(STDERR_FILENO) != 0, isatty(STDIN_FILENO) != 0);
}
