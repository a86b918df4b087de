#include <unistd.h>

#include <iostream>

#include "cli/cli.hpp"
#include "tilescope/core/allocator.hpp"
#include "tilescope/storage/atomic_file.hpp"

int main(int argc, char** argv) {
  tilescope::set_up_allocator();
  tilescope::survive_file_size_limit();
  return tilescope::cli::run({argv + 1, argv + argc}, std::cout, std::cerr,
                             isatty(STDERR_FILENO) != 0, isatty(STDIN_FILENO) != 0);
}
