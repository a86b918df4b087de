// The real program, under a cap on memory, on small files that ask for far more.

#include <fmt/core.h>
#include <sys/wait.h>

#include <catch2/catch.hpp>

#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// With 400 MB of addresses and 20 s of processor time.
CliRun run_capped(const std::string& command, const Path& report) {
  const Scratch scratch;
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  // The sanitizers reserve terabytes of addresses.
  const char* cap = "true";
#else
  const char* cap = "ulimit -v 400000; ulimit -t 20";
#endif
  // NOLINTNEXTLINE(bugprone-command-processor): the shell sets the limits.
  const int status = std::system(fmt::format("{}; exec '{}/tilescope-cli' {} '{}' >'{}' 2>&1", cap,
                                             TILESCOPE_BINARY_DIR, command, report.string(),
                                             (scratch / "said").string())
                                     .c_str());
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), {}, read_file(scratch / "said")};
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result(text);
  while (result.size() < text.size() * times) result += result;
  return result.substr(0, text.size() * times);
}

std::string trace_of(const std::string& lists, const std::string& more = {}) {
  return R"({"simulation": {"steps": [{"type": "Sync", "tileCyclesRLE": [)" + lists + "]}]}" +
         more + "}";
}

}  // namespace

TEST_CASE("Files past the limits are refused under a cap on memory") {
  struct Case {
    const char* name;
    std::string contents;
    const char* command;
    const char* cause;
  };
  const std::vector<Case> cases{
      {"tensor_map.json", repeated("[", 50'000'000), "summary", "nested more than 200 deep"},
      {"tensor_map.json", "[" + repeated("[],", 11'000'000) + "0]", "summary", "20 million values"},
      {"execution.json", repeated("[", 50'000'000), "trace", "nested more than 200 deep"},
      {"execution.json", trace_of("8000000000, 1"), "trace", "claims more than"},
      {"execution.json", trace_of("4, 9000000000000"), "trace", "execution.json"},
      {"execution.json", trace_of("2000000, 1", R"(, "target": {"numIPUs": 1000000})"), "trace",
       "IPUs"},
      {"debug.cbor", "\xa1\x61x" + repeated("\x81", 1'000'000), "operations",
       "nested more than 200 deep"},
      {"debug.cbor",
       "\xa1\x68"
       "contexts\x9b\x7f\xff\xff\xff\xff\xff\xff\xff",
       "operations", "cut short"},
      {"debug.cbor", "\xa1\x7b\x7f\xff\xff\xff\xff\xff\xff\xff" + repeated("x", 1000), "operations",
       "cut short"}};
  for (const Case& one : cases) {
    const Scratch scratch;
    write_file(scratch / one.name, one.contents);
    const CliRun run = run_capped(one.command, scratch.path());
    CAPTURE(one.name, one.cause);
    CHECK_THAT(run.err, Contains(one.name) && Contains(one.cause));
    CHECK(run.status == 3);
  }
}

TEST_CASE("Huge files are refused by their size, unread") {
  const auto [name, gibibytes, command] = GENERATE(table<const char*, std::uintmax_t, const char*>(
      {{"tensor_map.json", 1, "summary"}, {"m_core0.bin", 2, "layers -v 37X"}}));
  const Scratch scratch;
  write_file(scratch / name, "{}");
  std::filesystem::resize_file(scratch / name, gibibytes << 30U);
  CHECK_THAT(run_capped(command, scratch.path()).err, Contains(name) && Contains("limit"));
}

TEST_CASE("A profile that claims too much is refused under a cap on memory") {
  const auto [change, command, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"UPDATE target_info SET num_tiles = 2000000", "memory", "num_tiles holds 2000000"},
      {"UPDATE cycles_by_tile SET cycles_by_tile_rle = x'7e7f7f7ffe81'", "trace",
       "cycles_by_tile_rle has a broken blob"},
      {"DROP TABLE memory_by_tile; CREATE TABLE memory_by_tile (tile, total_including_gaps); "
       "INSERT INTO memory_by_tile VALUES (0, 2000000000); "
       "ALTER TABLE memory_by_tile ADD COLUMN total AS (zeroblob(total_including_gaps / 2))",
       "memory", "memory_by_tile"},
  }));
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.runs = 1;
  sample::write_sample(options, scratch.path());
  edit_profile(scratch.path(), change);
  const CliRun run = run_capped(command, scratch.path());
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains("profile.pop") && Contains(cause));
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("Running out of memory within the limits is said plainly") {
  const Scratch scratch;
  write_file(scratch / "serialized_graph.capnp", "");
  std::filesystem::resize_file(scratch / "serialized_graph.capnp", std::uintmax_t{1} << 30U);
  const CliRun run = run_capped("summary", scratch.path());
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains(scratch.path()) && Contains("needs more memory"));
}
#endif

}  // namespace tilescope::test
