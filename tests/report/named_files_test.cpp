#include <sqlite3.h>

#include <catch2/catch.hpp>
#include <map>

#include "support/made_up_runs.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

std::map<Path, std::string> contents_of(const Path& folder) {
  std::map<Path, std::string> contents;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    contents[entry.path()] = read_file(entry.path());
  return contents;
}

}  // namespace

TEST_CASE("A named profile is read, whatever it is called") {
  const Scratch scratch;
  write_run_case("plain", scratch / "before");
  write_run_case("slower", scratch / "now");
  const Path old = scratch / "now" /
                   GENERATE("profile.pop_old", "profile (1).pop", "profile.pop~", "yesterday",
                            "old.json", "profile.txt");
  std::filesystem::rename(scratch / "before/profile.pop", old);
  const Json difference = run_json({"diff", old, scratch / "now/profile.pop"});
  CHECK(difference["cycles_delta"] == 66'578 - 44'415);
  CHECK(difference["files_read"] ==
        Json{old, scratch / "now/debug.cbor", scratch / "now/profile.pop"});
  CHECK(difference["a"] != difference["b"]);
  CHECK(run_cli({"check", scratch / "now", "--against", old}).status == 1);
  CHECK_THAT(run_cli({"memory", old}).out, Contains("Read " + old.string()));
  CHECK_THAT(run_cli({"memory", old, "--csv"}).err, Contains("read " + old.string()));

  const ReportFiles files = find_reports(locate(old)).at(0);
  CHECK_FALSE(changed_on_disk(files));
  std::filesystem::remove(old);
  CHECK_THROWS_AS(find_again(files), Unavailable);
}

TEST_CASE("A named file that is broken is refused, and its neighbour is not read instead") {
  const auto [name, bytes, cause] = GENERATE(table<std::string, std::string, std::string>(
      {{"profile.pop_old", "not a database", "is not a SQLite database"},
       {"profile.pop_old", "", "is empty"},
       {"old.gz", "\x1f\x8b", "cannot be unpacked"},
       {"execution_old.json", "{]", "is not valid JSON"}}));
  const Scratch scratch;
  write_run_case("plain", scratch.path());
  write_file(scratch / name, bytes);
  const CliRun run = run_cli({"trace", scratch / name});
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains(name + ": " + cause));
  CHECK(run_cli({"check", scratch.path(), "--against", scratch / name}).status == 3);
}

TEST_CASE("A file that merely lies in the folder leads to its report, and says so") {
  const Scratch scratch;
  write_run_case("plain", scratch.path());
  write_file(scratch / "train.py", "import poptorch");
  CHECK_THAT(warnings_of(run_json({"memory", scratch / "train.py"})),
             Contains("train.py: is no file of a report, so profile.pop"));
  CHECK(run_cli({"check", scratch.path(), "--against", scratch / "train.py"}).status == 3);
}

TEST_CASE("A named trace is read, without its neighbour's tensor map") {
  const Scratch scratch;
  copy_corpus("poplar-json/cluster-260", scratch.path());
  const Path old = scratch / GENERATE("execution_old.json", "execution.json.bak", "run7");
  write_file(old, read_file(corpus("poplar-json/cluster-291/cluster_1.291.execute_report.json")));
  CHECK(run_json({"trace", old})["cycles"] == 1'282'302);
  CHECK(open_report(old)->files().files.size() == 1);
  CHECK(run_json({"trace", scratch.path()})["cycles"] == 1'172'725);
}

TEST_CASE("A named debug.cbor is read with the profile, as is one that was renamed alike") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  write_file(scratch / "debug.cbor_old", read_file(shared_case("frameworks/popxl.cbor")));
  write_file(scratch / "profile.pop_old", read_file(scratch / "profile.pop"));
  for (const char* name : {"debug.cbor_old", "profile.pop_old"}) {
    CHECK(run_json({"summary", scratch / name})["framework"] == "popxl");
    CHECK_FALSE(changed_on_disk(open_report(scratch / name)->files()));
  }
  CHECK(run_json({"summary", scratch.path()})["framework"] == "poplar");
}

TEST_CASE("A named SigmaStar log is read, with the other core's log of the same capture") {
  const Scratch scratch;
  copy_corpus("sigmastar/yolov8s-shaped", scratch.path());
  const auto layers = [](const Path& path) {
    return run_json({"layers", path, "--chip", "36X"})["layers"].size();
  };
  const std::string first = read_file(corpus("sigmastar/dual-core/model_log_core0.bin"));
  write_file(scratch / "model_log_core0 (1).bin", first);
  write_file(scratch / "model_log_core1 (1).bin",
             read_file(corpus("sigmastar/dual-core/model_log_core1.bin")));
  write_file(scratch / "monday.dat", first);
  CHECK(layers(scratch / "model_log_core0 (1).bin") == 24 + 21);
  CHECK(layers(scratch / "monday.dat") == 24);
  CHECK(run_json({"layers", scratch.path(), "--chip", "37X"})["files_read"] ==
        Json{scratch / "model_log_core0.bin"});
}

TEST_CASE("A profile with changes in a journal is called unfinished, and its folder is untouched") {
  const auto [setup, ending] = GENERATE(table<std::string, std::string>(
      {{"PRAGMA journal_mode = WAL; DELETE FROM runs;", "-wal"},
       {"PRAGMA synchronous = OFF; BEGIN; DELETE FROM runs;", "-journal"}}));
  const Scratch scratch;
  write_run_case("plain", scratch / "before");
  write_run_case("plain", scratch / "live");
  // The folder as it is while the writer still has the file open.
  sqlite3* writer = nullptr;
  sqlite3_open((scratch / "live/profile.pop").c_str(), &writer);
  REQUIRE(sqlite3_exec(writer, setup.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK);
  std::filesystem::copy(scratch / "live", scratch / "killed");
  sqlite3_close(writer);

  const std::map<Path, std::string> before = contents_of(scratch / "killed");
  const Json memory = run_json({"memory", scratch / "killed"});
  CHECK(memory["tiles"][0]["total"] == 8281);
  CHECK_THAT(warnings_of(memory), Contains("is unfinished") && Contains(ending));
  CHECK(run_cli({"check", scratch / "killed", "--against", scratch / "before"}).status == 3);
  CHECK(contents_of(scratch / "killed") == before);

  write_file(scratch / ("before/profile.pop" + ending), "");
  CHECK(run_json({"memory", scratch / "before"})["warnings"].empty());
}

}  // namespace tilescope::test
