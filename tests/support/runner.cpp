#include "support/runner.hpp"

#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>

#include "support/fixtures.hpp"

namespace tilescope::test {

int run_tests(int argc, char** argv) {
  // No test reads or fills the cache of whoever runs it.
  static const Scratch cache;
  ::setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  return Catch::Session().run(argc, argv) == 0 ? 0 : 1;
}

}  // namespace tilescope::test
