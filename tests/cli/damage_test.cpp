#include <catch2/catch.hpp>
#include <random>

#include "support/made_up_logs.hpp"

namespace tilescope::test {
namespace {

/// Cuts a file short, or overwrites a few of its bytes, in many ways. No command may crash on it,
/// and a refusal names a file.
void damage(const Path& file, const std::vector<std::vector<std::string>>& commands, int rounds) {
  const std::string whole = read_file(file);
  std::mt19937 random(static_cast<unsigned>(whole.size()));
  constexpr std::string_view likely = "0123456789,-[]{}\"\n :e";
  for (int round = 0; round < rounds; ++round) {
    std::string bytes = round % 3 == 0 ? whole.substr(0, random() % whole.size()) : whole;
    for (int change = 0; round % 3 != 0 && change < 1 + (round % 5); ++change)
      bytes[random() % bytes.size()] =
          round % 3 == 1 ? likely[random() % likely.size()] : static_cast<char>(random());
    write_file(file, bytes);
    for (const std::vector<std::string>& command : commands) {
      const CliRun run = run_cli(command);
      CAPTURE(file, round, command, run.err);
      REQUIRE(run.status != 2);
      if (run.status == 3)
        REQUIRE((run.err.find(file.parent_path()) != std::string::npos ||
                 run.err.find("nothing was checked") != std::string::npos));
    }
  }
  write_file(file, whole);
}

}  // namespace

TEST_CASE("A damaged JSON trace or baseline is read or refused") {
  Json trace = parse_json(read_file(corpus("poplar-json/cluster-260/execution.json")));
  Json& steps = trace["simulation"]["steps"];
  steps.erase(steps.begin() + 24, steps.end());
  trace["simulation"].erase("cycles");
  const Scratch scratch;
  const std::string folder = scratch.path();
  write_file(scratch / "execution.json",
             Json{{"simulation", trace["simulation"]}, {"target", {{"numIPUs", 2}}}}.dump());
  const std::string saved = scratch / "baseline.json";
  REQUIRE(run_cli({"baseline", folder, "-o", saved}).status == 0);
  damage(
      scratch / "execution.json",
      {{"insights", folder}, {"trace", folder, "--chrome", "/dev/null"}, {"diff", saved, folder}},
      150);
  damage(saved, {{"diff", saved, folder}, {"check", folder, "--against", saved}}, 150);
}

TEST_CASE("A damaged run in a profile is read or refused") {
  const Scratch scratch;
  const std::string folder = scratch.path();
  sample::write_sample({.ipus = 2,
                        .tiles_per_ipu = 4,
                        .layers = 2,
                        .hidden_size = 16,
                        .sequence_length = 8,
                        .runs = 1},
                       folder);
  damage(scratch / "profile.pop", {{"html", folder, "-o", "/dev/null"}, {"diff", folder, folder}},
         60);
}

TEST_CASE("Damaged SigmaStar files are read or refused") {
  const Path source = corpus("sigmastar");
  const Scratch scratch;
  const std::string folder = scratch.path();
  write_file(scratch / "m_core0.bin",
             read_file(source / "yolov8s-shaped/model_log_core0.bin").substr(0, 4000));
  write_file(scratch / "each.txt", "m(0):\nIPU Time: 1 ms\nInput(0):\n name: a\ntotal_size=64\n" +
                                       read_file(source / "yolov8s-each.txt").substr(0, 60));
  write_file(scratch / "json/log.json", read_file(source / "timer-wrap/expected.json"));
  for (const char* name : {"m_core0.bin", "each.txt"})
    damage(scratch / name,
           {{"html", folder, "-v", "37X", "-o", "/dev/null"},
            {"layers", folder, "-v", "37X", "--chrome", "/dev/null", "--instructions"}},
           150);
  damage(scratch / "json/log.json", {{"html", scratch / "json", "-o", "/dev/null"}}, 150);
}

}  // namespace tilescope::test
