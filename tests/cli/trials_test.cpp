// `tune` with a command. The generator and small scripts stand for the user's compiler.

#include <fcntl.h>

#include <catch2/catch.hpp>
#include <set>
#include <thread>

#include "core/ranges.hpp"
#include "storage/child_process.hpp"
#include "support/tuned_programs.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

struct TrialsFixture {
  TrialsFixture() { sample::write_sample(program, scratch / "today"); }

  [[nodiscard]] Words arguments(int trials, const Words& command) const {
    Words all{"tune", scratch / "today",  "--json", "--trials", std::to_string(trials),
              "-o",   scratch / "trials", "--"};
    append(all, command);
    return all;
  }

  [[nodiscard]] Json tune(int trials, const Words& command) const {
    const CliRun run = run_cli(arguments(trials, command));
    CAPTURE(run.err);
    REQUIRE(run.status == 0);
    return parse_json(run.out);
  }

  /// The script runs first, and then the generator, unless the script exits.
  [[nodiscard]] Words compiler_after(const std::string& script) const {
    Words command{"sh", "-c", "cd \"$0\"; " + script + "; exec \"$@\"", scratch.path()};
    append(command, compiler_command(program));
    return command;
  }

  Scratch scratch;
  sample::SampleOptions program = small_overflowing_pipeline();
};

/// Sets the user's engine options while it exists.
struct EngineOptions {
  explicit EngineOptions(const char* value) { ::setenv("POPLAR_ENGINE_OPTIONS", value, 1); }
  EngineOptions(const EngineOptions&) = delete;
  EngineOptions& operator=(const EngineOptions&) = delete;
  ~EngineOptions() { ::unsetenv("POPLAR_ENGINE_OPTIONS"); }
};

template <typename Condition>
bool comes_true(const Condition& condition) {
  for (int waits = 0; waits < 3000 && !condition(); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return condition();
}

}  // namespace

TEST_CASE_METHOD(TrialsFixture,
                 "Trials give their real figures, go on where they stopped, and open as a sweep") {
  const Words command = compiler_after("echo >>calls");
  const Json first = tune(1, command);
  REQUIRE(first["trials"].size() == 1);
  const Json all = tune(4, command);
  const Json& trials = all["trials"];
  REQUIRE(trials.size() > 1);
  CHECK(trials[0] == first["trials"][0]);
  CHECK(read_file(scratch / "calls").size() == trials.size());
  CHECK(tune(static_cast<int>(trials.size()), command)["trials"] == trials);
  CHECK(read_file(scratch / "calls").size() == trials.size());

  std::set<Json> tried;
  double fastest = 0;
  for (const Json& trial : trials) {
    CHECK(tried.insert(trial["settings"]).second);
    const Compiled real = compile(with_settings(program, settings_in(trial["settings"])),
                                  scratch / std::to_string(tried.size()));
    CHECK(trial["fullest_tile_bytes"] == real.fullest_tile_bytes);
    CHECK(trial["fits"] == real.fits());
    CHECK(trial["samples_per_second"].is_null() == !real.fits());
    CHECK(trial["predicted_peak_tile_bytes"] > 0);
    if (!real.fits()) continue;
    CHECK(trial["samples_per_second"].get<double>() == Approx(real.samples_per_second));
    fastest = std::max(fastest, real.samples_per_second);
  }
  const auto best =
      std::ranges::find(trials, all["best"], [](const Json& trial) { return trial["path"]; });
  REQUIRE(best != trials.end());
  CHECK((*best)["samples_per_second"].get<double>() == Approx(fastest));
  CHECK_THAT(all["code"].dump(),
             Contains("batch_size=" + (*best)["settings"]["micro_batch_size"].dump()));
  CHECK(run_json({"sweep", scratch / "trials"})["fastest"] == all["best"]);
  CHECK(run_json({"tune", scratch / "trials"})["best"] == all["best"]);

  write_file(scratch / "trials/9-damaged/trial.json", "{");
  const Json rest = run_json({"tune", scratch / "trials"});
  CHECK(rest["best"] == all["best"]);
  CHECK_THAT(warnings_of(rest), Contains("9-damaged/trial.json"));
}

TEST_CASE_METHOD(TrialsFixture,
                 "The search stops by itself, and only changes what the command names") {
  Words command = compiler_command(program);
  std::erase(command, "--offload={offload}");
  std::erase(command, "--recompute-stages={recompute_stages}");
  std::ranges::replace(command, "{split}", "2,2");
  std::ranges::replace(command, "{recompute}", "0");
  const Json result = tune(20, command);
  // A step of 32 samples on two stages has four ways to divide them, and today's is one.
  CHECK(result["trials"].size() <= 3);
  CHECK(result["next"].is_null());
  CHECK_FALSE(result["best"].is_null());
  for (const Json& trial : result["trials"]) {
    const TuningSettings settings = settings_in(trial["settings"]);
    CHECK(settings ==
          TuningSettings{
              settings.micro_batch_size, 32 / settings.micro_batch_size, 0, true, false, {2, 2}});
  }
}

TEST_CASE_METHOD(TrialsFixture, "A trial corrects the predictions by the error that it shows") {
  // This compiler needs 200 KB more on four tiles than the report leads one to expect.
  Words command = compiler_command(program);
  command.emplace_back("--planted-bytes=800000");
  const Json before = run_json({"tune", scratch / "today"})["candidates"][0];
  const Json result = tune(4, command);
  const Json& first = result["trials"][0];
  REQUIRE(first["fits"] == false);
  const auto error_of = [](const Json& trial) {
    return trial["fullest_tile_bytes"].get<double>() /
           trial["predicted_peak_tile_bytes"].get<double>();
  };
  CHECK(std::abs(error_of(result["trials"].back()) - 1) < (error_of(first) - 1) / 2);
  CHECK_FALSE(result["best"].is_null());
  CHECK(before["likely_fits"] == true);
}

TEST_CASE_METHOD(TrialsFixture,
                 "Trials can turn off the recomputation of stages, which PopTorch has on") {
  program.tiles_per_ipu = 256;
  std::filesystem::remove_all(scratch / "today");
  sample::write_sample(program, scratch / "today");
  const Json trial = tune(1, compiler_command(program))["trials"][0];
  CHECK(trial["settings"]["recompute_stages"] == false);
  CHECK(run_json({"plan", trial["path"]})["current"]["recomputation"] == "off");
}

TEST_CASE_METHOD(TrialsFixture, "The memory proportion is learnt from the trials") {
  Words command = compiler_command(program);
  append(command, Words{"--memory-proportion", "{memory_proportion}"});
  const Json result = tune(4, command);
  std::set<double> proportions;
  for (const Json& trial : result["trials"]) {
    const Json app = parse_json(read_file(Path(trial["path"].get<std::string>()) / "app.json"));
    CHECK(app.value("memory_proportion", 0.6) == trial["settings"]["memory_proportion"]);
    proportions.insert(trial["settings"]["memory_proportion"].get<double>());
  }
  CHECK(proportions.size() > 1);
}

TEST_CASE_METHOD(
    TrialsFixture,
    "The command gets the capturing options beside the user's, and its words as they are") {
  const EngineOptions own(
      R"({"opt.enableInlining": "false", "debug.allowOutOfMemory": "false", "autoReport.directory": "x"})");
  const Words words{"$(touch no); `touch no`",
                    R"({"a": {micro_batch_size}})",
                    "${report}",
                    "-m",
                    "--core0",
                    "[a,b]",
                    "--"};
  Words command{
      "sh", "-c",
      R"(cd "$0"; printf %s "$POPLAR_ENGINE_OPTIONS" >options; printf '%s\n' "$@" >words)",
      scratch.path()};
  append(command, words);
  const Json trial = tune(1, command)["trials"][0];
  CHECK(read_file(scratch / "words") ==
        "$(touch no); `touch no`\n{\"a\": " + trial["settings"]["micro_batch_size"].dump() +
            "}\n${report}\n-m\n--core0\n[a,b]\n--\n");
  CHECK(parse_json(read_file(scratch / "options")) ==
        Json{{"opt.enableInlining", "false"},
             {"debug.allowOutOfMemory", "false"},
             {"autoReport.all", "true"},
             {"autoReport.outputLoweredVars", "true"},
             {"autoReport.directory", trial["path"].get<std::string>() + "/report"}});
  CHECK_THAT(trial["error"], Contains("report"));
  CHECK(trial["fits"].is_null());
}

TEST_CASE_METHOD(TrialsFixture, "A trial that fails, overflows or only compiles is a result") {
  SECTION("It fails") {
    const Json result =
        tune(2, compiler_after("[ -e once ] || { touch once; echo No licence >&2; exit 7; }"));
    CHECK(result["trials"][0]["error"] == "The command exited with status 7.");
    CHECK(read_file(result["trials"][0]["log"].get<std::string>()) == "No licence\n");
    CHECK(result["trials"][1]["settings"] != result["trials"][0]["settings"]);
    CHECK(result["trials"][1]["error"].is_null());
  }
  SECTION("It leaves only Poplar's error") {
    const Json result =
        tune(1, compiler_after("echo Out of memory on tile 2: 912345 bytes used but tiles only "
                               "have 638976 bytes of memory; exit 1"));
    CHECK(result["trials"][0]["fits"] == false);
    CHECK(result["trials"][0]["fullest_tile_bytes"] == 912'345);
    CHECK(result["best"].is_null());
  }
  SECTION("It only compiles") {
    program.runs = 0;
    const Json result = tune(4, compiler_command(program));
    for (const Json& trial : result["trials"]) CHECK(trial["samples_per_second"].is_null());
    CHECK_THAT(result["verdict"],
               Contains("The fastest that is known to fit") && Contains("Expect about"));
  }
  SECTION("It ignores its arguments") {
    Words command = compiler_after(": {micro_batch_size} {accumulation}");
    std::ranges::replace(command, "{micro_batch_size}", "8");
    CHECK_THAT(warnings_of(tune(1, command)),
               Contains("has another micro batch than was asked for"));
  }
}

TEST_CASE_METHOD(TrialsFixture, "A command that cannot work is refused before it runs") {
  const auto refusal_of = [](const Words& words) {
    const CliRun run = run_cli(words);
    CHECK(run.status == 2);
    return run.err;
  };
  CHECK_THAT(refusal_of(arguments(1, {"true", "{micro_batch}"})),
             Contains("{micro_batch}, which is none of"));
  CHECK_THAT(refusal_of(arguments(1, {"true", "{report}"})), Contains("no setting to search"));
  CHECK_THAT(refusal_of(arguments(1, {"no-such-program", "{split}"})),
             Contains("no-such-program cannot be run"));
  CHECK_THAT(refusal_of({"tune", scratch / "today", "--", "true", "{split}"}),
             Contains("--output"));
  CHECK_THAT(refusal_of({"tune", scratch / "today", "-o", scratch / "today/trials", "--", "true",
                         "{split}"}),
             Contains("report's folder"));
  CHECK_FALSE(std::filesystem::exists(scratch / "today/trials"));
  {
    const EngineOptions broken("{autoReport.all: true}");
    CHECK_THAT(refusal_of(arguments(1, {"true", "{micro_batch_size}"})),
               Contains("not a JSON object"));
  }
  CHECK(std::filesystem::is_empty(scratch / "trials"));
  CHECK(tune(1, {"false", "{micro_batch_size}"})["trials"].size() == 1);
  CHECK_THAT(refusal_of(arguments(2, {"true", "{micro_batch_size}"})),
             Contains("trials of another command: false"));
}

TEST_CASE_METHOD(TrialsFixture, "Ctrl-C ends the trial's processes, and the same command goes on") {
  const Words command = compiler_after(
      "echo >>calls; if [ $(wc -l <calls) = 2 ]; then sleep 200 & echo $! >new; mv new sleeper; "
      "wait; fi");
  Words words{TILESCOPE_BINARY_DIR "/tilescope-cli"};
  append(words, arguments(2, command));
  const storage::Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  // A shell's background job, as a test may be, starts with it ignored.
  std::ignore = std::signal(SIGINT, SIG_DFL);
  storage::ChildProcess cli(words, {nothing, nothing, nothing});
  REQUIRE(comes_true([&] { return std::filesystem::exists(scratch / "sleeper"); }));
  const Path sleeper =
      Path("/proc") / std::to_string(std::stoi(read_file(scratch / "sleeper"))) / "cwd";
  CHECK(std::filesystem::exists(sleeper));
  CHECK_THAT(run_cli(arguments(2, command)).err, Contains("in use by another search"));

  ::kill(cli.family().front(), SIGINT);
  std::optional<int> status;
  REQUIRE(comes_true([&] { return status || (status = cli.status_if_ended()); }));
  CHECK(status == SIGINT);
  CHECK(comes_true([&] { return !std::filesystem::exists(sleeper); }));

  CHECK(tune(2, command)["trials"].size() == 2);
  CHECK(read_file(scratch / "calls").size() == 3);
}

TEST_CASE_METHOD(TrialsFixture, "A trial that was stored in version 1 is not run again") {
  write_file(scratch / "trials/1-batch2/trial.json",
             R"({"tilescope_trial": 1, "settings": {"micro_batch_size": 2, "accumulation": 16,
    "recompute": 0, "recompute_stages": true, "offload": false, "split": [2, 2], "memory_proportion": null},
    "command": ["true", "{micro_batch_size}", "{accumulation}"], "ended": true, "failure": "The command exited with status 9."})");
  const Words command{"true", "{micro_batch_size}", "{accumulation}"};
  const Json trials = tune(1, command)["trials"];
  REQUIRE(trials.size() == 1);
  CHECK(trials[0]["error"] == "The command exited with status 9.");
  CHECK(settings_in(trials[0]["settings"]) == TuningSettings{2, 16, 0, true, false, {2, 2}});

  write_file(scratch / "trials/1-batch2/trial.json", R"({"tilescope_trial": 2})");
  CHECK_THAT(run_cli(arguments(1, command)).err,
             Contains("trial.json") && Contains("newer Tilescope"));
}

TEST_CASE_METHOD(TrialsFixture,
                 "A folder of reports is learnt from, and gives the next settings to try") {
  const auto add = [&](const char* name, const TuningSettings& settings) {
    return compile(with_settings(program, settings), scratch / name);
  };
  const Compiled small = add("all/small", {1, 32, 3, true, true, {2, 2}});
  REQUIRE_FALSE(add("all/large", {8, 4, 0, true, false, {2, 2}}).fits());
  sample::write_sample(small_sample(), scratch / "all/other");
  edit_profile(scratch / "all/other", "DELETE FROM vars_info");
  write_file(scratch / "all/broken/profile.pop", "SQLite format 3");

  const Json result = run_json({"tune", scratch / "all"});
  CHECK(result["best"] == (scratch / "all/small").string());
  CHECK(result["trials"].size() == 2);
  CHECK_THAT(warnings_of(result),
             Contains("other: has other layers") && Contains("broken/profile.pop"));
  const Compiled next = add("all/next", settings_in(result["next"]["settings"]));
  CHECK(next.samples_per_second > small.samples_per_second);
  const Json again = run_json({"tune", scratch / "all"});
  CHECK(again["best"] == (scratch / "all/next").string());
  CHECK((again["next"].is_null() || again["next"]["settings"] != result["next"]["settings"]));
}

}  // namespace tilescope::test
