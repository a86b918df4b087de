#include "support/runner.hpp"

int main(int argc, char** argv) {
  return tilescope::test::run_tests(argc, argv);
}
