#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "analysis/trace/timeline.hpp"
#include "support/made_up.hpp"

namespace tilescope::test {

using Catch::Contains;

TEST_CASE("Every step of the six real traces has its stored figures") {
  const auto [name, steps, cycles] =
      GENERATE(table<std::string, std::size_t, Cycles>({{"cluster-260", 327, 1'172'725},
                                                        {"inference-914", 1629, 130'724'184},
                                                        {"inference-1385", 1281, 313'393'601},
                                                        {"cluster-291", 437, 1'282'302},
                                                        {"cluster-1633", 1723, 2'584'290},
                                                        {"cluster-1637", 1724, 2'512'575}}));
  const Path folder = corpus("poplar-json/" + name);
  const Json stored =
      parse_json(read_file(open_poplar(folder)->files().anchor.path))["simulation"]["steps"];
  const Json result = run_json({"trace", folder});
  CHECK(result["cycles"] == cycles);
  CHECK(result["warnings"].empty());
  REQUIRE(result["steps"].size() == steps);
  for (std::size_t i = 0; i < steps; ++i) {
    const Json& step = result["steps"][i];
    REQUIRE(step["type"] == stored[i]["type"]);
    if (step["type"] == "Sync") continue;
    REQUIRE(step["cycles"] == stored[i]["cycles"]);
    REQUIRE(step["active_tiles"] == stored[i]["activeTiles"]);
    // The files keep six digits.
    REQUIRE(step["tile_balance"].get<double>() ==
            Approx(stored[i]["tileBalance"].get<double>()).epsilon(1e-5));
    REQUIRE(step["active_tile_balance"].get<double>() ==
            Approx(stored[i]["activeTileBalance"].get<double>()).epsilon(1e-5));
  }
}

TEST_CASE("The clock is the measured one and unknown in version 1.1") {
  CHECK(run_json({"trace", corpus("poplar-json/inference-1385")})["clock_hz"] == 1'296'840'000.0);
  CHECK(run_json({"trace", corpus("poplar-json/cluster-260")})["clock_hz"] == 1'600'000'000.0);
  CHECK(run_json({"trace", corpus("poplar-json/cluster-291")}).at("clock_hz").is_null());
}

TEST_CASE("A JSON trace that is cut short gives its whole steps") {
  const std::string whole = read_file(corpus("poplar-json/cluster-260/execution.json"));
  const Scratch scratch;
  std::size_t after_ten = whole.find("\"steps\"");
  for (int step = 0; step < 10; ++step) after_ten = whole.find('}', after_ten) + 1;
  write_file(scratch / "execution.json", whole.substr(0, after_ten + 40));
  const Json result = run_json({"trace", scratch.path()});
  CHECK(result["steps"].size() == 10);
  CHECK_THAT(warnings_of(result), Contains("execution.json: is cut short"));
}

TEST_CASE("A step of an unknown type is counted as other, with its name and a warning") {
  const Scratch scratch;
  write_file(scratch / "execution.json",
             R"({"simulation": {"steps": [{"type": "sync", "tileCyclesRLE": [4, 9]}]}})");
  const Json result = run_json({"ledger", scratch.path()});
  CHECK(result["entries"].at(0)["cause"] == "other");
  CHECK(result["entries"].at(0)["name"] == "sync");
  CHECK(result["causes"]["compute"] == 0);
  CHECK_THAT(warnings_of(result), Contains("the type of 1 step is not known (sync)"));
}

TEST_CASE("A JSON trace may hold NaN wherever a read ends, and be named in capitals") {
  const Scratch scratch;
  const std::size_t padding = (1U << 18U) - GENERATE(range<std::size_t>(16, 40));
  write_file(
      scratch / "EXECUTION.JSON",
      R"({"a": ")" + std::string(padding, 'x') +
          R"(\"NaN", "b": [-Infinity, NaN], "simulation": {"steps": [{"type": "Sync", "name": "NaN", "tileCyclesRLE": [8, 5]}]}})");
  const Json result = run_json({"trace", scratch.path()});
  CHECK(result["steps"].at(0)["name"] == "NaN");
  CHECK(result["warnings"].empty());
}

TEST_CASE("A JSON trace in UTF-16 is read, wherever a read ends in a character") {
  const bool big_endian = GENERATE(false, true);
  const std::size_t padding = (1U << 17U) - GENERATE(range<std::size_t>(36, 42));
  const std::u16string text =
      u"\ufeff{\"simulation\": {\"steps\": [{\"name\": \"" + std::u16string(padding, u'x') +
      u"\U0001F600\u00e9\", \"type\": \"Sync\", \"tileCyclesRLE\": [8, 5]}]}}";
  std::string bytes;
  for (const char16_t unit : text) {
    const std::string high_first{static_cast<char>(unit >> 8U), static_cast<char>(unit & 0xffU)};
    bytes += big_endian ? high_first : std::string(high_first.rbegin(), high_first.rend());
  }
  const Scratch scratch;
  write_file(scratch / "execution.json", bytes);
  CHECK(run_json({"trace", scratch.path()})["steps"].at(0)["name"] ==
        std::string(padding, 'x') + "\U0001F600\u00e9");
  // Half of a surrogate pair.
  write_file(scratch / "execution.json", bytes.replace(100, 2, "\xdc\xdc"));
  CHECK_THAT(run_cli({"trace", scratch.path()}).err, Contains("is not valid UTF-16"));
}

TEST_CASE("A run-length list of the wrong length is refused") {
  const auto [list, cause] =
      GENERATE(table<std::string, std::string>({{"[6, 1]", "has 3 values"},
                                                {"[10, 1]", "claims more than 4"},
                                                {"[8000000000, 1]", "claims more than 4"},
                                                {"[9, 1, 2]", "has 2 values"},
                                                {"[8, -1]", "where a count should be"}}));
  const Scratch scratch;
  write_file(
      scratch / "execution.json",
      R"({"simulation": {"steps": [{"type": "Sync", "tileCyclesRLE": [8, 5]}, {"type": "Sync", "tileCyclesRLE": )" +
          list + "}]}}");
  const CliRun run = run_cli({"trace", scratch.path()});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("execution.json: step 1") && Contains(cause));
}

TEST_CASE("Each flat trace is paired with its own cluster's tensor map") {
  const Scratch scratch;
  for (const char* name :
       {"a.1.execute_report.json", "a.1.tensor_map.json", "a.2.execute_report.json"})
    write_file(scratch / name, "x");
  const std::vector<ReportFiles> reports = find_reports(locate(scratch.path()));
  REQUIRE(reports.size() == 2);
  CHECK(reports[0].find(FileKind::TensorMap) != nullptr);
  CHECK(reports[1].find(FileKind::TensorMap) == nullptr);
}

TEST_CASE("A profile without a run says how to capture one") {
  const CliRun run = run_cli({GENERATE("trace", "ledger"), corpus("firehose-qr")});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("has no run") && Contains("autoReport.all"));
}

TEST_CASE("A profile's run is read and checked against its stored ends") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.runs = 2;
  options.replicas = 2;
  sample::write_sample(options, scratch.path());
  const Json result = run_json({"trace", scratch.path()});
  CHECK(result["cycles"] ==
        query_one(scratch.path(),
                  "SELECT max(cycles_base + active_cycles_to_max) FROM steps_by_ipu"));
  CHECK(result["tiles"] == 64);
  CHECK(result["runs"][1]["first_step"] ==
        query_one(scratch.path(), "SELECT num_steps FROM runs WHERE id = 0"));
  CHECK_THAT(warnings_of(result), !Contains("does not end"));
  CHECK(run_json({"operations", scratch.path()})["total"]["cycles"] ==
        query_one(scratch.path(),
                  "SELECT sum(longest) FROM (SELECT max(cycles) AS longest FROM steps JOIN "
                  "steps_by_ipu ON id = step_id WHERE "
                  "type IN ('OnTileExecute', 'DoExchange', 'GlobalExchange', 'StreamCopyMid') "
                  "GROUP BY id)"));

  edit_profile(scratch.path(),
               "DELETE FROM steps_by_ipu WHERE step_id >= 100; UPDATE steps_by_ipu SET cycles_base "
               "= cycles_base + 1");
  const Json damaged = run_json({"trace", scratch.path()});
  CHECK(damaged["steps"].size() == 100);
  CHECK_THAT(warnings_of(damaged), Contains("run is cut short") && Contains("does not end where"));
  edit_profile(scratch.path(), "UPDATE cycles_by_tile SET cycles_by_tile_rle = x'7f7f7f7ffe81'");
  CHECK_THAT(run_cli({"trace", scratch.path()}).err,
             Contains("cycles_by_tile_rle has a broken blob"));
}

}  // namespace tilescope::test
