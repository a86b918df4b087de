#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <cstdlib>

#include "support/fixtures.hpp"

namespace tilescope::test {

// The figures are those that the corpus lists for these files, and the titles those of the release.
TEST_CASE("A program written against the first release builds and gives the same answers") {
  const Path profile = corpus("firehose-qr");
  const Path run = corpus("poplar-json/cluster-260");
  const Scratch scratch;
  const std::string command =
      fmt::format("'{}/released-program' '{}' '{}' >'{}'", TILESCOPE_BINARY_DIR, profile.string(),
                  run.string(), (scratch / "said").string());
  // NOLINTNEXTLINE(bugprone-command-processor): the shell redirects its output.
  REQUIRE(std::system(command.c_str()) == 0);
  CHECK(read_file(scratch / "said") == R"(fullest tile 0 has 32804
peak at step 107 of 759828
155 variables
variables: Variable; Size; Offset; Category; Always live; Source; Alignment; Element; Constraints;
live: Variable; Size; Always live; Category;
details: Memory; Tile 0; Tile 1; Tile 1 − Tile 0;
options: Option; Value; Changed; Kind;
lines: Line; Total; Variables; Code; Exchange cycles (est.); File;
1472 tiles, log 0
document 1
327 steps in 1172725 cycles
ledger: Step; Cause; Cycles; Of wall time; Executions;
totals: Figure; A; B; Change; Relative;
0 regressions
End (bytes)
4
Name
"a,b"
)");
}

}  // namespace tilescope::test
