#include <fmt/core.h>
#include <sys/resource.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

std::string run_of(int work, int host) {
  return fmt::format(
      R"({{"simulation": {{"steps": [{{"type": "Sync", "syncType": "External", "tileCyclesRLE": [8, {}]}}, {{"type": "StreamCopy", "tileCyclesRLE": [8, 100]}},
    {{"type": "OnTileExecute", "name": "conv.7", "tileCyclesRLE": [8, {}]}}]}}}})",
      host, work);
}

/// As version 1 was first written. It must open in every later release.
constexpr const char* first_version =
    R"({"tilescope_baseline": 1, "title": "old", "synthetic": false, "target": "", "fits": null, "worst_tile": null,
  "ipus": 1, "tiles": 4, "bytes_per_tile": null, "worst_tile_bytes": null, "total_bytes": null, "cycles": 1500, "device_cycles": 1000, "runs": 1, "changed_options": {},
  "sections": {"steps": {"total": 1500, "omitted_up_to": 0, "items": [{"value": 900, "kind": "OnTileExecute", "name": "conv.#"},
  {"value": 100, "kind": "StreamCopy", "name": "StreamCopy before conv.#"}]}}, "bytes_by_tile": []})";

}  // namespace

TEST_CASE("The gate fails when device cycles grow, and not when the host is slow") {
  const Scratch scratch;
  write_file(scratch / "old.json", first_version);
  const auto check = [&](int work, int host, const char* tolerance = "1") {
    write_file(scratch / "new/execution.json", run_of(work, host));
    return run_cli(
        {"check", scratch / "new", "--against", scratch / "old.json", "--tolerance", tolerance});
  };
  CHECK(check(910, 50'000).status == 0);
  CHECK(check(500, 500).status == 0);
  const CliRun grown = check(911, 50'000);
  CHECK(grown.status == 1);
  CHECK_THAT(grown.out, Contains("from 1,000 to 1,011") && Contains("+11 cycles  conv.#") &&
                            !Contains("cycles  waiting for the host"));
  CHECK(check(911, 500, "2%").status == 0);
  CHECK(check(900, 500, "-1").status == 2);
}

TEST_CASE("The gate fails when the program stops fitting, and names the variable") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  sample::write_sample(options, scratch / "a");
  options.planted_bytes = 4'000'000;
  sample::write_sample(options, scratch / "b");
  REQUIRE(run_cli({"baseline", scratch / "a", "-o", scratch / "a.json"}).status == 0);
  CHECK(parse_json(read_file(scratch / "a.json"))["worst_tile_bytes"] ==
        query_one(scratch / "a", "SELECT max(total_including_gaps) FROM memory_by_tile"));
  const CliRun run = run_cli(
      {"check", scratch / "b", "--against", scratch / "a.json", "--tolerance", "100000", "--json"});
  CHECK(run.status == 1);
  const Json regressions = parse_json(run.out)["regressions"];
  REQUIRE(regressions.size() == 1);
  CHECK(regressions[0]["what"] == "fit");
  CHECK(regressions[0]["causes"][0]["name"] == "cache/table");
  CHECK(regressions[0]["causes"][0]["delta"] == 1'000'000);
}

TEST_CASE("The gate does not pass on a baseline that it cannot use") {
  const Scratch scratch;
  sample::write_sample(small_sample(), scratch / "report");
  const std::string whole = first_version;
  const auto [text, cause] = GENERATE_COPY(
      table<std::string, std::string>({{whole, "nothing was checked"},
                                       {whole.substr(0, 200), "cut short"},
                                       {"<<<<<<< HEAD\n" + whole, "b.json: is not valid JSON"},
                                       {R"({"tilescope_baseline": 2})", "version 2"},
                                       {R"({"tilescope_baseline": 1})", "is not a baseline"}}));
  write_file(scratch / "b.json", text);
  const CliRun run = run_cli({"check", scratch / "report", "--against", scratch / "b.json"});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains(cause));
}

TEST_CASE("A broken baseline in a report's folder is not taken for that report") {
  const Scratch scratch;
  sample::write_sample(small_sample(), scratch / "report");
  write_file(scratch / "report/old.json", GENERATE("", "<<<<<<< HEAD\n{}"));
  const auto check = [&](const char* file) {
    return run_cli({"check", scratch / "report", "--against", scratch / "report" / file});
  };
  const CliRun run = check("old.json");
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("old.json: "));
  CHECK(check("app.json").status == 0);
}

TEST_CASE("A file that cannot be written is reported, and the old one stays") {
  const Scratch scratch;
  sample::write_sample(small_sample(), scratch / "report");
  for (const char* command : {"baseline", "html"}) {
    const CliRun run = run_cli({command, scratch / "report", "-o", "/dev/full"});
    CHECK(run.status == 3);
    CHECK_THAT(run.err, Contains("/dev/full: cannot be written: No space left"));
  }
  write_file(scratch / "out/b.json", "old");
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &small);
  const CliRun run = run_cli({"baseline", scratch / "report", "-o", scratch / "out/b.json"});
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::ignore = std::signal(SIGXFSZ, handler);
  CHECK(run.status == 3);
  CHECK(read_file(scratch / "out/b.json") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch / "out"), {}) == 1);
}

TEST_CASE("Names stay text in HTML and Markdown") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  sample::write_sample(options, scratch / "a");
  options.planted_bytes = 4'000'000;
  sample::write_sample(options, scratch / "b");
  edit_profile(
      scratch / "b",
      "UPDATE vars_string_table SET string = '\"><script>x|[a](b)' WHERE string = 'cache/table#'");
  REQUIRE(run_cli({"html", scratch / "b", "-o", scratch / "one.html"}).status == 0);
  const CliRun diff =
      run_cli({"diff", scratch / "a", scratch / "b", "--markdown", "--html", scratch / "two.html"});
  CHECK_THAT(diff.out, Contains(R"(&lt;script\>x\|\[a\](b))") && Contains("| +4,000,000 |"));
  for (const char* name : {"one.html", "two.html"})
    CHECK_THAT(read_file(scratch / name), Contains("&#34;&#62;&#60;script&#62;") &&
                                              Contains("<svg") && Contains("synthetic") &&
                                              !Contains("<script") && !Contains("src=") &&
                                              !Contains("href="));
}

}  // namespace tilescope::test
