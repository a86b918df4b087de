#pragma once

namespace tilescope::test {

/// Runs Catch2. Returns 0 or 1, so that no count of failures can look like a skipped test.
int run_tests(int argc, char** argv);

}  // namespace tilescope::test
