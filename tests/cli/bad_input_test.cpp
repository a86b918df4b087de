#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <set>

#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

void check_refused(const std::vector<std::string>& arguments, const std::string& file,
                   const std::string& cause) {
  const CliRun run = run_cli(arguments);
  CHECK(run.status == 3);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, Contains(file) && Contains(cause));
}

}  // namespace

TEST_CASE("What is not a profile is refused with its cause") {
  const auto [contents, cause] = GENERATE(table<std::string, std::string>({
      {"", "is empty"},
      {"hello, this is plain text", "not a SQLite database"},
      {"SQLite format", "cut short"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS pointer"},
      {"{\"version\": 1}", "versions 1 and 2"},
      {"\x1f\x8b\x08", "compressed"},
      {std::string("SQLite format 3\0", 16) + std::string(5000, '\x7f'), "profile.pop: is"},
  }));
  const Scratch scratch;
  write_file(scratch / "profile.pop", contents);
  check_refused({GENERATE("summary", "memory", "doctor"), scratch.path()}, "profile.pop", cause);
}

TEST_CASE("Paths without a report are refused with their cause") {
  const Scratch scratch;
  check_refused({"summary", scratch / "nowhere"}, "nowhere", "no such file");
  check_refused({"summary", scratch.path()}, scratch.path(), "holds no report");
  write_file(scratch / "old/graph.json", "{}");
  check_refused({"summary", scratch / "old"}, "graph.json", "unsupported");
  edit_profile(scratch.path(), "CREATE TABLE bookmarks (url)");
  check_refused({"summary", scratch.path()}, "profile.pop", "not a Poplar profile");
  REQUIRE(mkfifo((scratch / "pipe.pop").c_str(), 0600) == 0);
  check_refused({"summary", scratch / "pipe.pop"}, "pipe.pop", "not a regular file");
}

TEST_CASE("A damaged part is refused with its table and the rest still opens") {
  const auto [change, command, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"DROP TABLE memory_by_tile", "memory", "has no table memory_by_tile"},
      {"ALTER TABLE memory_by_tile DROP COLUMN total", "memory",
       "memory_by_tile has no column total"},
      {"DELETE FROM memory_by_tile WHERE tile = 7", "memory", "lacks tile 7"},
      {"UPDATE memory_by_tile SET total = 'many'", "memory",
       "memory_by_tile.total has a value that is not a whole number"},
      {"UPDATE memory_by_tile SET total = -1", "memory", "memory_by_tile.total holds -1"},
      {"DROP TABLE memory_by_tile; CREATE VIEW memory_by_tile AS WITH RECURSIVE n(tile) AS (SELECT "
       "0 UNION ALL SELECT tile + 1 FROM n) SELECT tile, 1 total, 1 total_including_gaps FROM n",
       "memory", "has no table"},
      {"DELETE FROM vars_info", "variables", "autoReport.outputLoweredVars"},
      {"DROP TABLE vars_info", "variables", "autoReport.outputLoweredVars"},
      {"UPDATE vars_info SET element_constraints = x'0102' WHERE var_id = 3", "variables",
       "vars_info.element_constraints has a broken blob"},
      {"DELETE FROM vars_string_table WHERE id = 3", "variables", "vars_string_table.id lacks 3"},
  }));
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  edit_profile(scratch.path(), change);
  INFO(change);
  std::vector<std::string> arguments{command, scratch.path()};
  if (command == "variables") arguments.insert(arguments.end(), {"--tile", "0"});
  check_refused(arguments, "profile.pop", cause);
  CHECK(run_json({"summary", scratch.path()})["graph"]["vertices"] == 2990);
}

TEST_CASE("A profile that cannot be trusted at all is refused") {
  const auto [change, cause] = GENERATE(table<std::string, std::string>({
      {"UPDATE version_info SET major = 4", "unsupported schema version 4.8.0"},
      {"DELETE FROM target_info", "target_info is empty"},
      {"UPDATE target_info SET num_ipus = 0", "target_info.num_ipus holds 0"},
      {"UPDATE target_info SET num_tiles = 4000000000", "target_info.num_tiles holds 4000000000"},
  }));
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  edit_profile(scratch.path(), change);
  check_refused({"summary", scratch.path()}, "profile.pop", cause);
}

TEST_CASE("An older schema shows what it has and the rest as missing") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  edit_profile(scratch.path(),
               "UPDATE version_info SET minor = 1; DROP TABLE eq_classes; DROP TABLE "
               "memory_by_category; DROP TABLE compilation_parameters;"
               "DROP TABLE debug_ids; DROP TABLE poplar_version; ALTER TABLE memory_by_tile DROP "
               "COLUMN always_live_bytes;"
               "ALTER TABLE target_info DROP COLUMN memoryElementOffsets; ALTER TABLE vars_info "
               "DROP COLUMN unlowered_var_id");
  CHECK(run_json({"summary", scratch.path()}).at("poplar_version").is_null());
  const Json memory = run_json({"memory", scratch.path()});
  CHECK(memory["tiles"][0]["total"] == 8281);
  CHECK(memory["tiles"][0].at("always_live").is_null());
  const Json variables = run_json({"variables", scratch.path(), "--tile", "0"});
  CHECK(variables["variables"].size() == 155);
  CHECK(variables["variables"][0].at("always_live").is_null());
  CHECK_THAT(warnings_of(variables), Contains("eq_classes"));
}

TEST_CASE("A profile cut at any point gives right figures or says that it is cut short") {
  const std::string whole = read_file(corpus("firehose-qr/profile.pop"));
  const Scratch scratch;
  std::set<int> statuses;
  for (std::size_t size = 50; size < whole.size(); size += size < 20'000 ? 4000 : 120'001) {
    write_file(scratch / "profile.pop", std::string_view(whole).substr(0, size));
    const CliRun run = run_cli({"memory", scratch.path(), "--json"});
    CAPTURE(size);
    CHECK_THAT(run.err, Contains("profile.pop: is cut short"));
    if (run.status == 0) CHECK(parse_json(run.out)["total"] == 3'465'355);
    statuses.insert(run.status);
  }
  CHECK(statuses.contains(3));
  CHECK(std::ranges::includes(std::set{0, 3}, statuses));
}

TEST_CASE("Odd paths open and nothing is written beside a report") {
  const Scratch scratch;
  const Path folder = scratch / GENERATE("with spaces", "what?mode=rw", "#1", "100%41", "报告",
                                         "file:x", "\xff\xfe");
  sample::write_sample(small_sample(), scratch / "made");
  // Opened the usual way, a database in this mode gets -wal and -shm files beside it.
  edit_profile(scratch / "made", "PRAGMA journal_mode = WAL");
  std::filesystem::rename(scratch / "made", folder);
  const auto before =
      std::pair(std::filesystem::last_write_time(folder), read_file(folder / "profile.pop"));
  using std::filesystem::perms;
  std::filesystem::permissions(folder, perms::owner_read | perms::owner_exec);
  CHECK(run_json({"variables", folder, "--tile", "3"})["variables"].size() > 100);
  CHECK(run_json({"doctor", folder / "app.json"})["ok"] == true);
  std::filesystem::permissions(folder, perms::owner_all);
  CHECK((before ==
         std::pair(std::filesystem::last_write_time(folder), read_file(folder / "profile.pop"))));
}

TEST_CASE("Numbers in options are decimal") {
  const std::string report = corpus("firehose-qr");
  CHECK(run_json({"variables", report, "--tile", "0100"})["tile"] == 100);
  CHECK(run_json({"variables", report, "--tile", "0089"})["tile"] == 89);
  CHECK(run_json({"variables", report, "--tile", "00"})["tile"] == 0);
  CHECK(run_json({"check", report, "--against", report, "--tolerance",
                  "010.5%"})["tolerance_percent"] == 10.5);
  for (const char* number : {"0x40", "0b1", "true", ""})
    CHECK(run_cli({"variables", report, "--tile", number}).status == 2);
}

}  // namespace tilescope::test
