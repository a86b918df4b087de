#include <catch2/catch.hpp>

#include "support/made_up_logs.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

constexpr unsigned mark = 19;

void require_equal(const Json& ours, const Json& expected) {
  REQUIRE(ours.size() == expected.size());
  const Json flat = ours.flatten();
  const Json expected_flat = expected.flatten();
  REQUIRE(flat.size() == expected_flat.size());
  for (const auto& [pointer, value] : expected_flat.items()) {
    CAPTURE(pointer);
    if (value.is_number()) {
      REQUIRE(flat.at(pointer).get<double>() == Approx(value.get<double>()).epsilon(1e-9));
    } else {
      REQUIRE(flat.at(pointer) == value);
    }
  }
}

Json layers_of(const std::string& log) {
  const Scratch scratch;
  write_file(scratch / "m_log_core0.bin", log);
  return run_json({"layers", scratch.path(), "--chip", "37x"});
}

}  // namespace

TEST_CASE("The Chrome trace of a SigmaStar log equals the vendor's") {
  const auto [name, chip, mhz] =
      GENERATE(table<std::string, std::string, std::string>({{"yolov8s-shaped", "37X", "900"},
                                                             {"dual-core", "36X", "800"},
                                                             {"timer-wrap", "93X", "800"}}));
  const Path folder = corpus("sigmastar/" + name);
  const Json expected = parse_json(read_file(folder / "expected.json"));
  const Scratch scratch;
  CHECK(run_json({"trace", folder, "--chip", chip, "--frequency", mhz, "--chrome",
                  scratch / "a.json"})["warnings"]
            .empty());
  require_equal(parse_json(read_file(scratch / "a.json")), expected);

  // The vendor's JSON alone gives the same, with no chip or clock.
  write_file(scratch / "only/log.json", expected.dump());
  CHECK(run_json({"trace", scratch / "only", "--chrome", scratch / "b.json"})["frequency_mhz"] ==
        std::stod(mhz));
  require_equal(parse_json(read_file(scratch / "b.json")), expected);
}

TEST_CASE("The vendor's command lines carry over") {
  const Path folder = corpus("sigmastar/dual-core");
  const Scratch scratch;
  write_file(scratch / "a", read_file(folder / "model_log_core0.bin"));
  write_file(scratch / "b", read_file(folder / "model_log_core1.bin"));
  write_file(scratch / "c", std::string(32, '\0'));
  Json whole = run_json({"layers", folder / "model_log_core1.bin", "--chip", "36X"});
  whole["files_read"] = {scratch / "a", scratch / "b"};
  CHECK(whole["layers"].size() == 24 + 21);
  CHECK(run_json({"-c0", scratch / "a", "-c1", scratch / "b", "-cc", scratch / "c", "-f", "800",
                  "-v", "36X"}) == whole);
  CHECK(run_json({"layers", "--core1", scratch / "b", "--ipu_version", "36X"})["layers"].size() ==
        21);
  CHECK(run_cli({"layers", "-cc", scratch / "c", "-v", "36X"}).status == 3);
}

TEST_CASE("A log's layer marks show its family of chips, on each side of a comparison") {
  const Path older = corpus("sigmastar/dual-core");
  const Path newer = corpus("sigmastar/timer-wrap");
  CHECK(run_json({"layers", older}) == run_json({"layers", older, "--chip", "36X"}));
  CHECK(run_json({"layers", shared_case("sigmastar-l3")})["layers"].size() == 5);
  const Json found = run_json({"layers", newer});
  CHECK(found["chip"] == "93X, 37X or 938X");
  CHECK(found["layers"] == run_json({"layers", newer, "--chip", "93X"})["layers"]);

  const Json diff = run_json({"diff", older, newer});
  CHECK(diff["cycles_delta"] == found["cycles"].get<std::int64_t>() -
                                    run_json({"layers", older})["cycles"].get<std::int64_t>());
  CHECK_THAT(diff["verdict"], !Contains("Memory") && !Contains("parameters"));
  CHECK(run_json({"diff", older, newer, "--chip", "36X"})["cycles_delta"] == diff["cycles_delta"]);

  const Scratch scratch;
  write_file(scratch / "net_log_core0.bin", encode_log({{0, 5, 10}, {4, 20, 10}}));
  const CliRun unmarked = run_cli({"layers", scratch.path()});
  CHECK(unmarked.status == 3);
  CHECK_THAT(unmarked.err, Contains("no layer marks") && Contains("enable_performance_analyse=1"));
}

TEST_CASE("A chip that is unknown or wrong is refused") {
  const Path folder = corpus("sigmastar/dual-core");
  const CliRun unknown = run_cli({"layers", folder, "--chip", "souffle"});
  CHECK(unknown.status == 2);
  CHECK_THAT(unknown.err, Contains("36X, 93X, 37X, 938X"));
  CHECK(run_cli({"layers", folder, "--chip", "36X", "-f", "0"}).status == 2);
  CHECK_THAT(run_cli({"layers", folder, "--chip", "37X"}).err,
             Contains("25 layer marks as one of 36X"));
  CHECK_THAT(run_cli({"memory", folder}).err, Contains("is a SigmaStar log"));
}

TEST_CASE("A log under the wrong table is refused, and the table that fits is named") {
  const Path older = shared_case("sigmastar-l3");
  for (const char* chip : {"36X", "Muffin"})
    CHECK(run_json({"layers", older, "--chip", chip})["layers"].size() == 5);
  for (const char* command : {"layers", "trace", "insights", "summary"}) {
    const CliRun run = run_cli({command, older, "--chip", GENERATE("37X", "MARUKO", "opera")});
    CHECK(run.status == 3);
    CHECK_THAT(run.err, Contains("Choose 36X"));
    CHECK(run.out.empty());
  }
  CHECK_THAT(run_cli({"layers", corpus("sigmastar/timer-wrap"), "--chip", "muffin"}).err,
             Contains("Choose 93X, 37X or 938X"));
  CHECK(run_json({"layers", corpus("sigmastar/timer-wrap"), "--chip", "Opera"})["chip"] == "938X");
  CHECK_THAT(warnings_of(layers_of(encode_log({{0, 5, 10}, {4, 20, 10}}))),
             Contains("no layer marks") && Contains("enable_performance_analyse=1"));
}

TEST_CASE("Findings rank layers by the cycles that could be won, each with its reason") {
  const Scratch scratch;
  // Four layers of 1,000 cycles. Without its bound, each takes as long as its next unit.
  write_file(scratch / "m_core0.bin", encode_log({{mark, 0},
                                                  {4, 1, 900},
                                                  {0, 1, 700},
                                                  {mark, 1000},
                                                  {5, 1001, 800, true},
                                                  {0, 1001, 400},
                                                  {mark, 2000},
                                                  {2, 2001, 950},
                                                  {4, 2001, 500},
                                                  {mark, 3000},
                                                  {0, 3001, 100},
                                                  {4, 3201, 150},
                                                  {mark, 4000}}));
  const Json result = run_json({"insights", scratch.path(), "-v", "37X"});
  std::vector<std::pair<std::string, int>> ranked;
  for (const Json& finding : result["findings"]) {
    if (finding["rule"] != "transfer_bound_layers")
      ranked.emplace_back(finding["rule"], finding["at_stake"]);
  }
  CHECK(ranked == decltype(ranked){{"waiting_layer", 750},
                                   {"store_bound_layer", 600},
                                   {"vector_bound_layer", 500},
                                   {"load_bound_layer", 300}});
  // 750 cycles at 800 MHz.
  CHECK_THAT(result.dump(), Contains("Layer 3 waits") && Contains("No unit works for 0.938 µs"));
}

TEST_CASE("A layer's units are unions but for the vector engines, in any order of records") {
  const Json result = layers_of(encode_log({{mark, 0},
                                            {0, 150, 100},
                                            {0, 100, 100},
                                            {2, 100, 50},
                                            {3, 120, 50},
                                            {4, 400, 300},
                                            {5, 500, 300},
                                            {12, 10, 900},
                                            {21, 10, 900},
                                            {mark, 1000},
                                            {11, 1000, 40, true},
                                            {mark, 2000}}));
  CHECK(result["warnings"].empty());
  const Json& layer = result["layers"].at(0);
  CHECK(layer["conv_cycles"] == 150);
  CHECK(layer["vector_cycles"] == 100);
  CHECK(layer["dma_load_cycles"] == 400);
  // It starts on the mark, so it counts whole for the layer that ends there.
  CHECK(layer["dma_store_cycles"] == 40);
  // Compute runs from 100 to 250, and loads from 400 to 800.
  CHECK(layer["bound"] == "waiting");
  CHECK(layer["waiting_cycles"] == 450);
  // All 150 cycles of compute could hide behind the 400 of loading.
  CHECK(layer["overlap_gain"] == 150);
  CHECK(result["layers"].at(1)["dma_store_cycles"] == 0);
  CHECK(layers_of(encode_log({{mark, 0}, {4, 1, 60}, {0, 1, 55}, {mark, 100}}))["layers"].at(
            0)["bound"] == "load");
}

TEST_CASE("A damaged log gives what is there and says what to do") {
  const std::string whole = encode_log({{mark, 0}, {0, 5, 10}, {mark, 100}});
  std::string full = whole;
  for (const std::string record = encode_log({{0, 50, 1}}); full.size() < (8U << 20U);)
    full += record;
  const auto [log, layers, cause] = GENERATE_COPY(table<std::string, std::size_t, std::string>(
      {{"", 0, "is empty"},
       {whole + "12345", 1, "ends in 5 bytes"},
       {whole + encode_log({{0, 101, 1}, {0, 102, 1}}), 1, "2 instructions after the last"},
       {whole + encode_log({{mark, 9'000'100}}), 2, "ambiguous clock jump"},
       {full, 1, "as large as the board's default buffer"}}));
  const Json result = layers_of(log);
  REQUIRE(result["layers"].size() == layers);
  CHECK_THAT(warnings_of(result),
             Contains("m_log_core0.bin") && Contains(cause) && Contains("--ipu_log_size"));
  if (layers == 2) CHECK(result["layers"][1]["cycles"] == 9'000'000);
}

TEST_CASE("Several models in one folder are a choice") {
  const Scratch scratch;
  for (const char* name : {"a.img_log_core0.bin", "a.img_log_corectrl0.bin", "b.img_log_ctrl0.bin"})
    write_file(scratch / name, encode_log({{mark, 0}, {mark, 7}}));
  write_file(scratch / "each.txt", "0 ADD 100.000%\n");
  const CliRun run = run_cli({"layers", scratch.path(), "-v", "37X"});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, Contains("2 reports") && Contains("b.img_log_ctrl0.bin"));
  const Json result = run_json({"layers", scratch / "a.img_log_corectrl0.bin", "-v", "37X"});
  CHECK(result["cycles"] == 7);
  // The table could be either model's.
  CHECK(result["operator_types"].is_null());
}

}  // namespace tilescope::test
