#include <catch2/catch.hpp>

#include "support/made_up_runs.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// A baseline of the folder, in the form that the first release wrote if asked.
std::string baseline_of(const Path& folder, bool as_first_released) {
  const std::string path = folder.string() + ".json";
  REQUIRE(run_cli({"baseline", folder, "-o", path}).status == 0);
  if (!as_first_released) return path;
  Json baseline = parse_json(read_file(path));
  baseline.erase("run_groups");
  for (Json& section : baseline["sections"]) section.erase("runs");
  write_file(path, baseline.dump());
  return path;
}

}  // namespace

TEST_CASE("A longer capture is no regression, and a shorter one hides none") {
  const Scratch scratch;
  for (const char* name : {"plain", "twice", "slower"}) write_run_case(name, scratch / name);
  const std::string form = GENERATE("report", "baseline", "first baseline");
  const auto before = [&](const char* name) -> std::string {
    if (form == "report") return scratch / name;
    return baseline_of(scratch / name, form == "first baseline");
  };
  CHECK(run_cli({"check", scratch / "twice", "--against", before("plain")}).status == 0);
  const CliRun slower = run_cli({"check", scratch / "slower", "--against", before("twice")});
  CHECK(slower.status == 1);
  CHECK_THAT(slower.out, Contains("from 44,415 to 66,578 cycles"));

  const Json same = run_json({"diff", before("twice"), scratch / "plain"});
  CHECK(same["cycles_delta"] == 0);
  CHECK(same["steps"]["rows"].empty());
  if (form == "report") CHECK(same["steps"]["matched"] == 54);
  const Json changed = run_json({"diff", before("twice"), scratch / "slower"});
  CHECK(changed["device_cycles_delta"] == 66'578 - 44'415);
  CHECK(changed["steps"]["delta"] == 66'578 - 44'415);
}

TEST_CASE("A run that loads the weights is compared apart from those that train") {
  const Scratch scratch;
  const auto write = [&](const char* name, std::int64_t load, std::int64_t train, int steps) {
    copy_corpus("firehose-qr", scratch / name);
    add_even_run(scratch / name, "WeightsFromHost", {{3, load, "StreamCopyMid"}});
    for (int step = 0; step < steps; ++step) add_even_run(scratch / name, "Program", {{19, train}});
  };
  write("before", 90'000, 1000, 1);
  const std::string before = baseline_of(scratch / "before", false);
  write("longer", 90'000, 1000, 5);
  CHECK(run_cli({"check", scratch / "before", "--against", scratch / "longer"}).status == 0);
  // The mean of all its runs is less than half of the baseline's.
  write("slower", 90'000, 1500, 5);
  CHECK_THAT(run_cli({"check", scratch / "slower", "--against", before}).out,
             Contains("per run went from 1,000 to 1,500 cycles (+50.00%), past"));
  CHECK(run_json({"diff", before, scratch / "slower"})["steps"]["delta"] == 500);
  write("slower-load", 99'000, 1000, 2);
  CHECK_THAT(run_cli({"check", scratch / "slower-load", "--against", before}).out,
             Contains("of WeightsFromHost went from 90,000 to 99,000 cycles (+10.00%), past"));
}

TEST_CASE("The runs of a JSON trace count, though it does not say where they start") {
  const Scratch scratch;
  write_file(
      scratch / "one/execution.json",
      R"({"runs": [{}], "simulation": {"steps": [{"type": "OnTileExecute", "tileCyclesRLE": [8, 700]}]}})");
  write_file(
      scratch / "two/execution.json",
      R"({"runs": [{}, {}], "simulation": {"steps": [{"type": "OnTileExecute", "tileCyclesRLE": [8, 700]},
                {"type": "OnTileExecute", "tileCyclesRLE": [8, 700]}]}})");
  CHECK(run_json({"diff", scratch / "one", scratch / "two"})["cycles_delta"] == 0);
}

TEST_CASE("A real JSON trace that is run twice splits where its programs say") {
  const Path once = corpus("poplar-json/cluster-260");
  Json file = parse_json(read_file(once / "execution.json"));
  for (Json* list : {&file["runs"], &file["programTrace"], &file["simulation"]["steps"]}) {
    const Json first = *list;
    list->insert(list->end(), first.begin(), first.end());
  }
  file["simulation"].erase("cycles");
  const Scratch scratch;
  write_file(scratch / "execution.json", file.dump());
  const Json runs = run_json({"trace", scratch.path()})["runs"];
  REQUIRE(runs.size() == 2);
  CHECK(runs[1]["first_step"] == 327);
  CHECK(runs[0]["cycles"] == 1'172'725);
}

TEST_CASE("The same steps listed as two runs are no faster") {
  const Path once = corpus("poplar-json/cluster-260");
  Json file = parse_json(read_file(once / "execution.json"));
  const Scratch scratch;
  const auto list_runs = [&](const char* runs) {
    file["runs"] = parse_json(runs);
    write_file(scratch / "execution.json", file.dump());
  };
  // Its program trace has 282 entries.
  for (const char* runs : {R"([{"numPrograms": 141}, {"numPrograms": 141}])",
                           R"([{"numPrograms": 282}, {"numPrograms": 282}])"}) {
    list_runs(runs);
    CHECK(run_json({"diff", once, scratch.path()}).at("device_cycles_delta") == 0);
  }
  list_runs("[{}, {}]");
  const CliRun untold = run_cli({"diff", once, scratch.path()});
  CHECK(untold.status == 3);
  CHECK_THAT(untold.err, Contains("does not tell at which steps") && !Contains("profile.pop"));
}

TEST_CASE("The gate does not pass a run that is cut short or unreadable") {
  const Scratch scratch;
  write_run_case("plain", scratch / "before");
  write_run_case("plain", scratch / "after");
  edit_profile(
      scratch / "after",
      GENERATE("DELETE FROM steps_by_ipu WHERE step_id > 30", "DELETE FROM steps WHERE id > 30",
               "DELETE FROM steps_by_ipu WHERE step_id = 30", "DELETE FROM steps",
               "DELETE FROM cycles_by_tile WHERE id > 30", "DROP TABLE steps_by_ipu",
               "UPDATE cycles_by_tile SET cycles_by_tile_rle = x'7f'",
               "INSERT INTO execution_info VALUES ('another')"));
  const CliRun run = run_cli({"check", scratch / "after", "--against", scratch / "before"});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("Time cannot be checked") && Contains("after/profile.pop"));
  CHECK(run_json({"diff", scratch / "before", scratch / "after"}).at("cycles_delta").is_null());
  CHECK(run_cli({"baseline", scratch / "after", "-o", "-"}).status == 3);
  CHECK(parse_json(run_cli({"baseline", scratch / "after", "--only", "memory", "-o", "-"}).out)
            .at("cycles")
            .is_null());
  CHECK(run_cli({"check", scratch / "after", "--against", corpus("firehose-qr")}).status == 0);
}

TEST_CASE("The gate does not pass a JSON trace or a SigmaStar log that is cut short") {
  const Path whole = corpus(GENERATE("poplar-json/cluster-260/execution.json",
                                     "sigmastar/yolov8s-shaped/model_log_core0.bin"));
  const Scratch scratch;
  const std::string bytes = read_file(whole);
  write_file(scratch / whole.filename(), bytes.substr(0, (bytes.size() / 64 * 16) + 3));
  const CliRun run = run_cli({"check", scratch.path(), "--against", whole, "--chip", "37X"});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("is cut short"));
}

TEST_CASE("What the baseline lacks is said, and fails only when it is required") {
  const Scratch scratch;
  write_run_case("plain", scratch.path());
  const std::string no_run = corpus("firehose-qr");
  const std::string report = GENERATE(true, false) ? scratch.path().string() : no_run;
  const Json result = run_json({"check", report, "--against", no_run, "--require", "memory"});
  CHECK(result["checked"] == Json{{"memory", true}, {"time", false}});
  CHECK_THAT(warnings_of(result), Contains("Time was not checked"));
  CHECK(run_cli({"check", report, "--against", no_run, "--require", "memory", "--require", "time"})
            .status == 3);
  const std::string trace = corpus("poplar-json/cluster-260");
  CHECK(run_cli({"check", trace, "--against", trace, "--require", "time"}).status == 0);
  CHECK(run_cli({"check", trace, "--against", trace, "--require", "memory"}).status == 3);
  CHECK(run_cli({"check", trace, "--against", trace, "--require", "speed"}).status == 2);
}

}  // namespace tilescope::test
