#include <catch2/catch.hpp>

#include "support/made_up_logs.hpp"
#include "support/made_up_runs.hpp"

// The gate passes only if all that the baseline has was found in the report, whole and comparable.
namespace tilescope::test {
namespace {

using Catch::Contains;

constexpr std::size_t log_record_bytes = 16;

std::string saved_baseline(const Path& report, const std::string& chip = "37X") {
  const std::string path = report.string() + ".json";
  REQUIRE(run_cli({"baseline", report, "-o", path, "--chip", chip}).status == 0);
  return path;
}

void require_refusal(const CliRun& run, const std::string& cause) {
  CHECK(run.status == 3);
  CHECK_THAT(run.err, Contains(cause));
}

/// Where each of a 36X log's layer marks ends. The engine is a record's highest five bits.
std::vector<std::size_t> ends_of_marks(const std::string& log) {
  std::vector<std::size_t> ends;
  for (std::size_t end = log_record_bytes; end <= log.size(); end += log_record_bytes) {
    if (static_cast<unsigned char>(log[end - 1]) >> 3U == 17) ends.push_back(end);
  }
  return ends;
}

}  // namespace

TEST_CASE("A report without the baseline's run does not pass, unless only memory is checked") {
  const Scratch scratch;
  write_run_case("plain", scratch / "ran");
  const std::string baseline = saved_baseline(scratch / "ran");
  const std::string compiled = corpus("firehose-qr");
  require_refusal(run_cli({"check", compiled, "--against", baseline}), "give --only memory");
  CHECK(run_json({"check", compiled, "--against", baseline, "--only", "memory"})["checked"] ==
        Json{{"memory", true}, {"time", false}});
  require_refusal(run_cli({"check", compiled, "--against", baseline, "--only", "time"}), "no run");
  CHECK(run_cli({"check", compiled, "--against", baseline, "--only", "memory", "--require", "time"})
            .status == 2);

  // A program that does not fit cannot run, and that is a regression.
  copy_corpus("firehose-qr", scratch / "full");
  edit_profile(scratch / "full", "UPDATE memory_by_tile SET total_including_gaps = 700000");
  const CliRun full = run_cli({"check", scratch / "full", "--against", baseline});
  CHECK(full.status == 1);
  CHECK_THAT(full.out, Contains("no longer fits") && Contains("Time was not checked"));
}

TEST_CASE("With --only, the other figure counts for nothing") {
  const Scratch scratch;
  write_run_case("plain", scratch / "before");
  write_run_case("slower", scratch / "slower");
  write_run_case("plain", scratch / "larger");
  edit_profile(scratch / "larger", "UPDATE memory_by_tile SET total_including_gaps = 50000");
  const auto status = [&](const char* report, const char* only) {
    return run_cli({"check", scratch / report, "--against", scratch / "before", "--only", only})
        .status;
  };
  CHECK(status("slower", "memory") == 0);
  CHECK(status("slower", "time") == 1);
  CHECK(status("larger", "memory") == 1);
  CHECK(status("larger", "time") == 0);
  CHECK_THAT(
      run_cli({"check", scratch / "larger", "--against", scratch / "before", "--only", "time"}).out,
      Contains("Memory was not checked") && !Contains("not captured"));
}

TEST_CASE("A job that died after loading its weights is not faster") {
  const auto [load, train] =
      GENERATE(table<std::string, std::string>({{"WeightsFromHost", "Program"}, {"", ""}}));
  const bool load_computes = GENERATE(false, true);
  const bool baseline_loads = GENERATE(true, false);
  CAPTURE(load, load_computes, baseline_loads);
  const Scratch scratch;
  std::vector<EvenStep> loading{{3, 100, "StreamCopyMid"}};
  if (load_computes) loading.push_back({38, 10});
  copy_corpus("firehose-qr", scratch / "all/died");
  add_even_run(scratch / "all/died", load, loading);
  copy_corpus("firehose-qr", scratch / "all/whole");
  if (baseline_loads) add_even_run(scratch / "all/whole", load, loading);
  add_even_run(scratch / "all/whole", train, {{19, 50'000}});

  const std::string baseline = saved_baseline(scratch / "all/whole");
  for (const std::string& against : {baseline, (scratch / "all/whole").string()}) {
    require_refusal(run_cli({"check", scratch / "all/died", "--against", against}), "main");
    // Otherwise they are two different programs, which may well be compared.
    if (load_computes && !baseline_loads) continue;
    const Json difference = run_json({"diff", against, scratch / "all/died"});
    CHECK(difference["device_cycles_delta"].is_null());
    CHECK(difference["steps"].is_null());
    CHECK(run_json({"sweep", scratch / "all"})["fastest"] == (scratch / "all/whole").string());
  }
}

TEST_CASE("Every kind of run in the baseline must be in the report") {
  const Scratch scratch;
  for (const char* name : {"before", "after"}) {
    copy_corpus("firehose-qr", scratch / name);
    add_even_run(scratch / name, "Program", {{19, 1000}});
  }
  add_even_run(scratch / "before", "WeightsToHost", {{3, 500, "StreamCopyMid"}});
  require_refusal(run_cli({"check", scratch / "after", "--against", scratch / "before"}),
                  "runs called WeightsToHost");
  CHECK(run_cli({"check", scratch / "before", "--against", scratch / "after"}).status == 0);
}

TEST_CASE("An unfinished profile does not pass, and makes no baseline") {
  const Scratch scratch;
  const std::string whole = read_file(corpus("firehose-qr/profile.pop"));
  write_file(scratch / "cut/profile.pop", whole.substr(0, whole.size() - 4096));
  const bool is_cut = GENERATE(false, true);
  const Path report = is_cut ? scratch / "cut" : corpus("firehose-killed");
  const std::string cause = is_cut ? "cut short" : "temporary name";
  require_refusal(run_cli({"check", report, "--against", corpus("firehose-qr")}), cause);
  require_refusal(run_cli({"check", corpus("firehose-qr"), "--against", report}), cause);
  require_refusal(run_cli({"baseline", report, "-o", "-"}), cause);
}

TEST_CASE("Reports of different makers or targets are not checked against each other") {
  const Scratch scratch;
  copy_corpus("sigmastar/yolov8s-shaped", scratch / "log");
  require_refusal(run_cli({"check", corpus("poplar-json/cluster-260"), "--against",
                           saved_baseline(scratch / "log")}),
                  "baseline is of a SigmaStar IPU and the report of a Graphcore one");
  copy_corpus("firehose-qr", scratch / "mk1");
  edit_profile(scratch / "mk1", "UPDATE target_info SET architecture = 'ipu1'");
  require_refusal(run_cli({"check", scratch / "mk1", "--against", corpus("firehose-qr")}),
                  "the report's is ipu1");
}

TEST_CASE("A SigmaStar log that lacks anything does not pass") {
  const Scratch scratch;
  copy_corpus("sigmastar/dual-core", scratch / "before");
  const std::string baseline = saved_baseline(scratch / "before", "36X");
  // As it was released, a baseline does not count its layers.
  if (GENERATE(false, true)) {
    Json released = parse_json(read_file(baseline));
    REQUIRE(released.erase("cores") == 1);
    write_file(baseline, released.dump());
  }
  copy_corpus("sigmastar/dual-core", scratch / "after");
  const auto check = [&] {
    return run_cli({"check", scratch / "after", "--against", baseline, "--chip", "36X"}).status;
  };
  const auto save = [&] {
    return run_cli({"baseline", scratch / "after", "-o", "-", "--chip", "36X"}).status;
  };
  REQUIRE(check() == 0);
  const Path log = scratch / "after" / GENERATE("model_log_core0.bin", "model_log_core1.bin");
  const std::string whole = read_file(log);
  const std::vector<std::size_t> marks = ends_of_marks(whole);
  for (const std::size_t end : {marks[1], marks[marks.size() / 2]}) {
    write_file(log, whole.substr(0, end));
    CHECK(check() == 3);
  }
  for (const std::size_t end : {std::size_t{0}, marks[0], marks.back() - log_record_bytes}) {
    write_file(log, whole.substr(0, end));
    CHECK(check() == 3);
    CHECK(save() == 3);
  }
  std::filesystem::remove(log);
  CHECK(check() == 3);
  write_file(scratch / "after/model_log_corectrl1.bin", std::string(32, '\0'));
  CHECK(save() == 3);
}

TEST_CASE("A network that has lost layers passes when its model shows that the log is whole") {
  const Scratch scratch;
  const auto write = [&](const std::string& name, std::uint64_t layers) {
    std::vector<Record> marks;
    std::string table;
    for (std::uint64_t layer = 0; layer <= layers; ++layer) {
      marks.push_back({19, layer * 1000});
      if (layer < layers) table += std::to_string(layer) + " CONV_2D 1.000%\n";
    }
    write_file(scratch / (name + "/net_log_core0.bin"), encode_log(marks));
    write_file(scratch / (name + "/each.txt"), table);
  };
  write("before", 5);
  write("after", 4);
  const std::vector<std::string> check{
      "check", scratch / "after", "--against", saved_baseline(scratch / "before"), "--chip", "37X"};
  CHECK(run_cli(check).status == 0);
  std::filesystem::remove(scratch / "after/each.txt");
  require_refusal(run_cli(check), "core 0 has 4 layers in the report and 5 in the baseline");
}

}  // namespace tilescope::test
