#include <catch2/catch.hpp>

#include "support/made_up_runs.hpp"

namespace tilescope::test {

TEST_CASE("A real trace's transfers have the bytes and cycles of its stream copies") {
  const Path folder =
      corpus(std::string("poplar-json/") + GENERATE("cluster-1633", "inference-914"));
  const Json file = parse_json(read_file(open_poplar(folder)->files().anchor.path));
  std::map<std::string, std::int64_t> sums;
  for (const Json& step : file["simulation"]["steps"]) {
    if (step["type"] != "StreamCopy") continue;
    for (const char* key : {"dataIn", "dataOut", "cycles"})
      sums[key] += step[key].get<std::int64_t>();
  }
  const Json trace = run_json({"trace", folder});
  REQUIRE(trace["transfers"].size() == 1);
  const Json& row = trace["transfers"][0];
  CHECK(row["kind"] == "host_transfer");
  CHECK(row["bytes_in"] == sums["dataIn"]);
  CHECK(row["bytes_out"] == sums["dataOut"]);
  CHECK(row["cycles"] == sums["cycles"]);
  if (trace["clock_hz"].is_null()) {
    CHECK(row.at("bytes_per_second").is_null());
  } else {
    CHECK(row["bytes_per_second"].get<double>() ==
          Approx((1'573'068 + 72) / (362'127 / 1.29683e9)));
  }
}

TEST_CASE("The host, remote buffers and the profiler are causes of their own") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  const auto program_of_copy = [&](const std::string& id) {
    return query_one(scratch.path(),
                     "SELECT id FROM programs WHERE variant = 18 AND variant_index = " + id);
  };
  // Copies 2 and 3 each bring in 36 bytes, and send the profiler 12. Copy 7 is the profiler's
  // alone.
  edit_profile(
      scratch.path(),
      "UPDATE host_exchange_from_host SET is_remote_buffer = 1 WHERE stream_copy_mid_id = 3");
  add_even_run(scratch.path(), "main",
               {{program_of_copy("2"), 1000, "StreamCopyMid"},
                {program_of_copy("3"), 4000, "StreamCopyMid"},
                {program_of_copy("3"), 4000, "StreamCopyMid"},
                {19, 100},
                {106, 50, "StreamCopyBegin"},
                {107, 600, "StreamCopyMid"},
                {108, 7, "StreamCopyEnd"}});
  const Json causes = run_json({"ledger", scratch.path()})["causes"];
  CHECK(causes["host_transfer"] == 1000);
  CHECK(causes["remote_transfer"] == 8000);
  CHECK(causes["profiling"] == 657);
  CHECK(causes["host_wait"] == 0);

  const Json trace = run_json({"trace", scratch.path()});
  std::map<std::string, Json> by_kind;
  for (const Json& row : trace["transfers"])
    by_kind[row["kind"].get<std::string>()] = {row["bytes_in"], row["bytes_out"], row["cycles"]};
  CHECK(by_kind.at("host_transfer") == Json{36, 12, 1000});
  CHECK(by_kind.at("remote_transfer") == Json{72, 24, 8000});

  const Json first = run_json({"insights", scratch.path()})["findings"][0];
  CHECK(first["rule"] == "ledger_remote_transfer");
  CHECK_THAT(first.dump(), !Catch::Contains("inputs"));
}

}  // namespace tilescope::test
