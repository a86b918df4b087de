#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace tilescope::cli {

/// Runs tilescope-cli with `arguments`, which exclude the program's name, and returns its exit
/// status. `show_progress` is for when `err` is a terminal, and `may_ask` for when the input is
/// one.
int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
        bool show_progress = false, bool may_ask = false);

}  // namespace tilescope::cli
