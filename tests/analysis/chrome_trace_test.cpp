#include <catch2/catch.hpp>
#include <cmath>
#include <map>

#include "support/made_up_runs.hpp"

namespace tilescope::test {
namespace {

/// Checks every slice under each way in which a reader makes nanoseconds. Returns the slices.
Json checked_slices(const Path& report) {
  const Scratch scratch;
  REQUIRE(run_cli({"trace", report, "--chrome", scratch / "out.json"}).status == 0);
  const Json events = parse_json(read_file(scratch / "out.json"))["traceEvents"];
  using Reading = double (*)(double);
  Json slices = Json::array();
  std::map<int, int> process_of_thread;
  std::map<std::pair<int, int>, double> ends;
  for (const Json& event : events) {
    const int thread = event["tid"].get<int>();
    REQUIRE(thread > 0);
    REQUIRE(process_of_thread.try_emplace(thread, event["pid"].get<int>()).first->second ==
            event["pid"]);
    if (event["ph"] != "X") continue;
    slices.push_back(event);
    int index = 0;
    for (const Reading read : std::initializer_list<Reading>{
             [](double us) { return std::round(us * 1000); },
             [](double us) { return std::trunc(us * 1000); }, [](double us) { return us; }}) {
      double& end = ends[{thread, index++}];
      REQUIRE(read(event["ts"].get<double>()) >= end);
      end = read(event["ts"].get<double>()) + read(event["dur"].get<double>());
    }
  }
  return slices;
}

}  // namespace

TEST_CASE("The Chrome trace has every step, and none overlaps on its thread") {
  const auto [name, steps, microseconds] = GENERATE(
      table<std::string, std::size_t, double>({{"cluster-260", 327, 1'172'725 / 1600.0},
                                               {"inference-1385", 1281, 313'393'601 / 1296.84},
                                               {"cluster-291", 437, 1'282'302}}));
  const Json slices = checked_slices(corpus("poplar-json/" + name));
  CHECK(slices.size() == steps);
  double last_end = 0;
  for (const Json& slice : slices)
    last_end = std::max(last_end, slice["ts"].get<double>() + slice["dur"].get<double>());
  CHECK(last_end == Approx(microseconds).epsilon(0).margin(0.002));
}

TEST_CASE("Blocks that overlap on one tile get threads of their own") {
  const Scratch scratch;
  write_run_case("blocks-only", scratch.path());
  edit_profile(scratch.path(), "INSERT INTO blocks VALUES (0, 5000, 12000, 4, 0)");
  CHECK(checked_slices(scratch.path()).size() == 3);
  CHECK(run_cli({"trace", scratch.path(), "--chrome", scratch / "nowhere/out.json"}).status == 3);
}

}  // namespace tilescope::test
