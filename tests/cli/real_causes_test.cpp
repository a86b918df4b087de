#include <catch2/catch.hpp>
#include <fstream>

#include "support/fixtures.hpp"

namespace tilescope::test {

TEST_CASE("JSON under an unexpected name is told by its content") {
  using Catch::Contains;
  const Path report = corpus("firehose-qr");
  const Scratch scratch;
  std::filesystem::create_directory(scratch / "a");
  REQUIRE(run_cli({"baseline", report, "-o", scratch / "a/saved.dat"}).status == 0);
  CHECK_THAT(run_cli({"memory", scratch / "a/saved.dat"}).err,
             Contains("is a baseline") && !Contains("v3"));
  write_file(scratch / "b/settings.json", R"({"batch": 4})");
  CHECK_THAT(run_cli({"memory", scratch / "b/settings.json"}).err,
             Contains("is JSON, but") && !Contains("v3"));
}

TEST_CASE("An unreadable baseline says why") {
  const Path report = corpus("firehose-qr");
  const Scratch scratch;
  REQUIRE(run_cli({"baseline", report, "-o", scratch / "whole"}).status == 0);
  const std::string whole = read_file(scratch / "whole");
  const auto [name, text, cause] = GENERATE_REF(table<std::string, std::string, std::string>(
      {{"main.json", "", "is empty"},
       {"main.json", "<<<<<<< HEAD\n" + whole, "is not valid JSON (line 1"},
       {"main.json", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
       {"main", "{\"tilescope_baseline\": 1, \"ti", "cut short"}}));
  write_file(scratch / "in" / name, text);
  const CliRun run = run_cli({"check", report, "--against", scratch / "in" / name});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Catch::Contains(name + ": ") && Catch::Contains(cause));
}

TEST_CASE("A part past a limit names the limit, and is not called uncaptured") {
  using Catch::Contains;
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch / "r");
  write_file(scratch / "r/app.json", "{}" + std::string(17U << 20U, ' '));
  CHECK_THAT(warnings_of(run_json({"diff", scratch / "r", corpus("firehose-qr")})),
             Contains("app.json: is larger than 16"));
  write_file(scratch / "board.txt", std::string(17U << 20U, '\n'));
  const CliRun run =
      run_cli({"model", corpus("sigmastar-models/sdy48.img"), "--printout", scratch / "board.txt"});
  CHECK_THAT(run.err, Contains("board.txt: is larger than 16 MiB"));
  edit_profile(scratch / "r", "UPDATE programs SET variant = 'none'");
  CHECK_THAT(run_cli({"operations", scratch / "r"}).out,
             Contains("programs.variant") && !Contains("were not captured"));
}

TEST_CASE("A report that is overwritten in place says that it changed, and mixes nothing") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  const Path profile = scratch / "profile.pop";
  last_write_time(profile, last_write_time(profile) - std::chrono::seconds(5));
  const Report report = open_report(scratch.path());
  CHECK_NOTHROW(report.require_unchanged());
  std::fstream(profile, std::ios::in | std::ios::out).seekp(200'000) << "other";
  CHECK_THAT(report.tile_memory().absence().message(),
             Catch::Contains("profile.pop: has changed since it was opened. Reload"));
  CHECK_THROWS_AS(report.require_unchanged(), Unavailable);
}

TEST_CASE("A SigmaStar timeline without its closing bracket opens up to its last whole event") {
  const Json events = parse_json(read_file(corpus("sigmastar/yolov8s-shaped/expected.json")));
  const Scratch scratch;
  const std::string whole = events.dump();
  const auto layers_in = [](const Json& list) {
    return std::ranges::count_if(list, [](const Json& event) {
      return event["ph"] == "X" && event.contains("args") && event["args"].contains("total_cycle");
    });
  };
  write_file(scratch / "log.json", whole.substr(0, whole.size() - 1) + ",\n");
  CHECK(std::ssize(run_json({"layers", scratch / "log.json"})["layers"]) == layers_in(events));

  const Json half(events.begin(), events.begin() + (std::ssize(events) / 2));
  write_file(scratch / "log.json", whole.substr(0, half.dump().size() + 20));
  const Json cut = run_json({"layers", scratch / "log.json"});
  CHECK(std::ssize(cut["layers"]) == layers_in(half));
  CHECK_THAT(warnings_of(cut), Catch::Contains("may be cut short"));
}

}  // namespace tilescope::test
