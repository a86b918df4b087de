#include <catch2/catch.hpp>

#include "support/fixtures.hpp"

namespace tilescope::test {

TEST_CASE("A sweep gives each of 50,000 parameters that differ, once") {
  constexpr int keys = 50'000;
  const Scratch scratch;
  std::vector<Json> stated(2);
  for (std::size_t report = 0; report < stated.size(); ++report) {
    for (int key = 0; key < keys; ++key)
      stated[report]["key" + std::to_string(key)] = key + static_cast<int>(report);
    const Path folder = scratch / std::to_string(report);
    copy_corpus("firehose-qr", folder);
    write_file(folder / "app.json", stated[report].dump());
  }
  const Json reports = run_json({"sweep", scratch.path()})["reports"];
  REQUIRE(reports.size() == 2);
  // The parentheses keep a failure from printing them all.
  CHECK((reports[0]["parameters"] == stated[0]));
  CHECK((reports[1]["parameters"] == stated[1]));
}

}  // namespace tilescope::test
