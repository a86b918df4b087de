#include <sys/resource.h>

#include <catch2/catch.hpp>
#include <set>

#include "support/made_up_runs.hpp"
#include "support/ssh_server.hpp"

// A sweep, or a sum of models, leaves nothing out.
namespace tilescope::test {
namespace {

using Catch::Contains;

void write_trace_of(std::int64_t cycles, const Path& folder) {
  write_file(folder / "execution.json",
             R"({"simulation": {"steps": [{"type": "OnTileExecute", "tileCyclesRLE": [8, )" +
                 std::to_string(cycles) + "]}]}}");
}

}  // namespace

TEST_CASE("A sweep finds the fastest report wherever it lies") {
  const auto [move, path] = GENERATE(table<std::string, std::string>(
      {{"tar czf all/b.tgz fast", "b.tgz/fast"},
       {"tar czf all/train/download fast", "train/download/fast"},
       {"tar czf 'all/b.tar (1).gz' fast", "b.tar (1).gz/fast"},
       {"mkdir -p all/1/2/3/4/5/6/7; mv fast all/1/2/3/4/5/6/7", "1/2/3/4/5/6/7/fast"},
       {"mv fast all/train/eval", "train/eval"},
       {"mv fast/profile.pop all/train/other.pop", "train/other.pop"},
       {"ln -s ../fast all/linked; ln -s . all/loop", "linked"}}));
  const Scratch scratch;
  write_run_case("slower", scratch / "all/train");
  write_run_case("plain", scratch / "fast");
  // A checkpoint is a zip archive, and no report.
  run_in(scratch, "echo 1 >w; zip -q - w >all/model.pt; " + move);
  const Json sweep = run_json({"sweep", scratch / "all"});
  CHECK(sweep["reports"].size() == 2);
  CHECK(sweep["fastest"] == (scratch / "all" / path).string());
}

TEST_CASE("A sweep of more than a thousand folders or archives has a row for each") {
  constexpr int count = 1100;
  const bool is_packed = GENERATE(false, true);
  const Scratch scratch;
  for (int index = 0; index < count; ++index)
    write_trace_of(5000 - index, scratch / ("all/" + std::to_string(index) + "/report"));
  if (is_packed) run_in(scratch, "cd all; for n in *; do tar cf $n.tar $n; rm -r $n; done");
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit few{256, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &few);
  const CliRun run = run_cli({"sweep", scratch / "all", "--json"});
  ::setrlimit(RLIMIT_NOFILE, &usual);
  const Json sweep = parse_json(run.out);
  std::set<Json> cycles;
  for (const Json& row : sweep["reports"]) cycles.insert(row["device_cycles"]);
  CHECK(cycles.size() == count);
  CHECK_THAT(sweep["fastest"], Contains("/1099/report"));
}

TEST_CASE("A sweep past the limit of a search is refused, and names no winner") {
  const Scratch scratch;
  write_trace_of(1000, scratch / "one");
  // On some disks, so many real folders take minutes to make. Each entry here stands for three.
  std::string archive;
  for (int index = 0; index < 34'000; ++index)
    archive += tar_header(std::to_string(index) + "/a/b/note", 0);
  write_file(scratch / "many.tar", archive + std::string(1024, '\0'));
  const CliRun run = run_cli({"sweep", scratch / "one", scratch / "many.tar"});
  CHECK(run.status == 3);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, Contains("many.tar") && Contains("has more than 100,000 folders"));
}

TEST_CASE("Parameters compare as numbers") {
  const Scratch scratch;
  const auto write = [&](const std::string& name, const std::string& app) {
    write_trace_of(1000, scratch / name);
    write_file(scratch / name / "app.json", app);
  };
  write("a", R"({"hidden": 768, "rate": 1e-3, "split": [2, 2, 4], "tokens": 10000000000000000,
                 "seed": 18446744073709551614, "version": "1.1"})");
  write("b", R"({"hidden": 768.0, "rate": 0.001, "split": [2.0, 2.0, 4.0], "tokens": 1e16,
                 "seed": 18446744073709551615, "version": "1.10"})");
  const Json changed = run_json({"diff", scratch / "a", scratch / "b"})["parameters"];
  REQUIRE(changed.size() == 2);
  CHECK(changed[0]["b"].dump() == "18446744073709551615");
  CHECK(changed[1]["name"] == "version");
  CHECK(run_json({"sweep", scratch.path()})["reports"][0]["parameters"].size() == 2);
  CHECK_THAT(run_cli({"sweep", scratch.path(), "--csv"}).out,
             Contains("18446744073709551614") && Contains("18446744073709551615"));

  // As it was released, a baseline has a number as the file spelt it.
  Json baseline = parse_json(run_cli({"baseline", scratch / "a", "-o", "-"}).out);
  baseline["parameters"]["hidden"] = "768.0";
  baseline["parameters"]["split"] = "2.0,2.0,4.0";
  write_file(scratch / "baseline.json", baseline.dump());
  CHECK(run_json({"diff", scratch / "baseline.json", scratch / "a"})["parameters"].empty());
}

TEST_CASE("A sweep does not guess which of two parameters counts the samples") {
  const Scratch scratch;
  write_trace_of(1000, scratch.path());
  write_file(scratch / "app.json", R"({"eval": {"batch": 64}, "train": {"batch": 4}})");
  const CliRun run = run_cli({"sweep", scratch.path(), "--samples", "batch"});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains("eval.batch or train.batch"));
}

TEST_CASE("The models of a folder are all summed, also packed or beside a log") {
  const std::string command = GENERATE("true", "zip -qr m.zip m; rm -r m; mv m.zip m",
                                       "head -c 9000 /dev/zero >m/rootfs.img",
                                       "head -c 160 /dev/zero >m/sdy48.img_log_core0.bin");
  const Scratch scratch;
  copy_corpus("sigmastar-models", scratch / "m");
  run_in(scratch, command);
  CAPTURE(command);
  // The corpus's four sizes, and the largest of their variable buffers.
  CHECK(run_json({"model", scratch / "m"})["together_bytes"] ==
        693'760 + 799'782 + 1'481'440 + 557'248 + 1'671'168);
}

TEST_CASE("One model that cannot be read leaves the others, but no sum") {
  const Scratch scratch;
  copy_corpus("sigmastar-models", scratch.path());
  write_file(scratch / "a.img", GENERATE("", "SGSI"));
  const Json answer = run_json({"model", scratch.path()});
  REQUIRE(answer["models"].size() == 5);
  CHECK(answer["models"][0]["model_bytes"].is_null());
  CHECK(answer["models"][1]["model_bytes"] == 557'248);
  CHECK(answer["together_bytes"].is_null());
  CHECK_THAT(warnings_of(answer), Contains("a.img: is "));
}

}  // namespace tilescope::test
