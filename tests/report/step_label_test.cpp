#include <catch2/catch.hpp>

#include "support/fixtures.hpp"

namespace tilescope::test {

TEST_CASE("A step's label is the same from its own rows as from the whole tree") {
  const auto report = open_poplar(corpus("firehose-qr"));
  const Steps& steps = *report->steps();
  REQUIRE(steps.size() == 111);
  for (StepId step; step.value < steps.size(); ++step.value)
    CHECK(*report->label_at(step) == report->programs()->label(steps[step.value].program));
  CHECK_FALSE(report->label_at({111}));
}

}  // namespace tilescope::test
