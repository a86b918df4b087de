#include <catch2/catch.hpp>
#include <random>

#include "support/made_up_runs.hpp"

// Whatever part of a regressed report is damaged or removed, the gate does not pass it.
namespace tilescope::test {
namespace {

class RegressedReport {
 public:
  /// `scratch` has the folders "before" and "after".
  explicit RegressedReport(const Scratch& scratch, std::string chip = "37X")
      : folder_(scratch / "after"), baseline_(scratch / "baseline.json"), chip_(std::move(chip)) {
    REQUIRE(run_cli({"baseline", scratch / "before", "-o", baseline_, "--chip", chip_}).status ==
            0);
    REQUIRE(check().status == 1);
  }

  void require_no_pass(const std::string& damage) const {
    const CliRun run = check();
    CAPTURE(damage, run.out, run.err);
    CHECK((run.status == 1 || run.status == 3));
  }

  /// Removes each file, cuts it at multiples of `unit_bytes`, and zeroes a stretch of that size.
  void damage_files(std::size_t unit_bytes, int rounds) const {
    const std::vector<Path> files(std::filesystem::directory_iterator(folder_), {});
    for (const Path& file : files) {
      const std::string whole = read_file(file);
      std::filesystem::remove(file);
      require_no_pass(file.string() + " removed");
      std::mt19937 random(static_cast<unsigned>(whole.size()));
      for (int round = 0; round < rounds; ++round) {
        const std::size_t at = round == 0 ? 0 : random() % whole.size() / unit_bytes * unit_bytes;
        write_file(file, whole.substr(0, at));
        require_no_pass(file.string() + " cut at " + std::to_string(at));
        const std::size_t count = std::min(unit_bytes, whole.size() - at);
        write_file(file, std::string(whole).replace(at, count, count, '\0'));
        require_no_pass(file.string() + " zeroed at " + std::to_string(at));
      }
      write_file(file, whole);
    }
  }

  void damage_tables() const {
    const std::string whole = read_file(folder_ / "profile.pop");
    for (const auto& row :
         query_text(folder_, "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
      const std::string& table = row.front();
      if (query_one(folder_, "SELECT count(*) FROM " + table) == 0) continue;
      const std::string middle = "(SELECT (min(rowid) + max(rowid)) / 2 FROM " + table + ")";
      const std::string remove = "DELETE FROM " + table;
      for (const std::string& sql :
           {"DROP TABLE " + table, remove, std::string(remove).append(" WHERE rowid > " + middle),
            std::string(remove).append(" WHERE rowid <= " + middle)}) {
        edit_profile(folder_, sql);
        require_no_pass(sql);
        write_file(folder_ / "profile.pop", whole);
      }
    }
  }

 private:
  [[nodiscard]] CliRun check() const {
    return run_cli(
        {"check", folder_, "--against", baseline_, "--chip", chip_, "--tolerance", "0.1"});
  }

  Path folder_;
  std::string baseline_;
  std::string chip_;
};

}  // namespace

TEST_CASE("No damage makes a slower or a larger profile pass") {
  const Scratch scratch;
  write_run_case("plain", scratch / "before");
  const bool is_slower = GENERATE(true, false);
  write_run_case(is_slower ? "slower" : "plain", scratch / "after");
  if (!is_slower) {
    edit_profile(scratch / "after",
                 "UPDATE memory_by_tile SET total_including_gaps = 40000 WHERE tile = 1400");
  }
  const RegressedReport report(scratch);
  report.damage_tables();
  report.damage_files(4096, 12);
}

TEST_CASE("No damage makes a pipeline pass that is slower for waiting on remote buffers") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.runs = 2;
  options.adam = true;
  sample::write_sample(options, scratch / "before");
  options.offload_optimiser_state = true;
  sample::write_sample(options, scratch / "after");
  RegressedReport(scratch).damage_tables();
}

TEST_CASE("No damage makes a slower JSON trace pass") {
  const Scratch scratch;
  // Two real compilations of one model, whose device cycles are 0.24% apart.
  copy_corpus("poplar-json/cluster-1633", scratch / "before");
  copy_corpus("poplar-json/cluster-1637", scratch / "after");
  const RegressedReport report(scratch);
  report.damage_files(64, 4);

  const Path file = open_poplar(scratch / "after")->files().anchor.path;
  const Json whole = parse_json(read_file(file));
  const auto without = [&](const std::string& pointer) {
    write_file(file, whole.patch({{{"op", "remove"}, {"path", pointer}}}).dump());
    report.require_no_pass(pointer + " removed");
  };
  for (const auto& member : whole.items()) without("/" + member.key());
  for (const auto& member : whole["simulation"].items()) without("/simulation/" + member.key());
  // Also when the total that would show it is gone.
  for (const bool has_total : {true, false}) {
    Json shorter = whole;
    Json& steps = shorter["simulation"]["steps"];
    steps.erase(steps.begin() + 400, steps.begin() + 1200);
    if (!has_total) shorter["simulation"].erase("cycles");
    write_file(file, shorter.dump());
    report.require_no_pass("steps removed");
  }
}

TEST_CASE("No damage makes a slower SigmaStar log pass") {
  const Scratch scratch;
  // The second core's log is the shorter, so with it in both places the baseline is faster.
  copy_corpus("sigmastar/dual-core", scratch / "after");
  copy_corpus("sigmastar/dual-core", scratch / "before");
  for (const char* name : {"after", "before"})
    std::filesystem::remove(scratch / name / "expected.json");
  write_file(scratch / "before/model_log_core0.bin",
             read_file(scratch / "before/model_log_core1.bin"));
  RegressedReport(scratch, "36X").damage_files(16, 100);
}

}  // namespace tilescope::test
