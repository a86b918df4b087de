#include "support/runner.hpp"

#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

namespace tilescope::test {

int run_tests(int argc, char** argv) {
  return Catch::Session().run(argc, argv) == 0 ? 0 : 1;
}

}  // namespace tilescope::test
