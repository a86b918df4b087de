// Says whether a program fits, and names the largest variable on its fullest tile.

#include <iostream>

#include "tilescope/analysis/liveness/liveness.hpp"
#include "tilescope/analysis/memory/fit.hpp"
#include "tilescope/core/text.hpp"

int main(int argc, char** argv) try {
  using namespace tilescope;
  const Report report(find_reports(locate(argc > 1 ? argv[1] : ".")).front());
  // Using a part that the report lacks throws, with the reason.
  const Fit fit = check_fit(*report.target(), *report.tile_memory());
  std::cout << fit.verdict() << ". " << fit.explanation() << '\n';
  const Scope tile(fit.fullest.front());
  const LiveVariable largest =
      live_variables(report, tile, liveness_curve(report, tile).peak).at(0);
  std::cout << printable(largest.name) << " takes " << format_bytes(largest.size) << " of it.\n";
} catch (const std::exception& error) {
  std::cerr << tilescope::printable(error.what()) << '\n';
  return 1;
}
