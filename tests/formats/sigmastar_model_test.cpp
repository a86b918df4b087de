#include <catch2/catch.hpp>

#include "support/made_up_logs.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

constexpr const char* first_model = "sigmastar-models/sypdy_sim_sgsimg.img";
constexpr const char* sdk3_model = "sigmastar-models/sypfa5.480302_fixed.sim_sgsimg.img";

/// A folder with the first model, and a log in which each layer of each inference takes
/// `cycles(inference, position)`, nearly all of it in the convolution unit.
void write_looped_log(const Scratch& scratch, int layers,
                      const std::function<std::uint64_t(int, int)>& cycles) {
  std::vector<Record> records{{19, 0}};
  for (int layer = 0; layer < layers; ++layer) {
    const std::uint64_t start = records.back().start;
    const std::uint64_t length = cycles(layer / 105, layer % 105);
    records.push_back({0, start + 1, length - 1});
    records.push_back({19, start + length});
  }
  write_file(scratch / "net.img_log_core0.bin", encode_log(records));
  write_file(scratch / "net.img", read_file(corpus(first_model)));
}

}  // namespace

TEST_CASE("The four real models give the corpus's figures") {
  using Figure = std::int64_t;
  const auto [file, version, bytes, buffer, operators, macs] =
      GENERATE(table<std::string, std::string, Figure, Figure, std::size_t, Figure>(
          {{first_model, "S1.0.9_verified_23051011_debug", 693'760, 1'646'592, 105, 732'549'000},
           {"sigmastar-models/sypdy2.4803013_V2.1_20220714_fixed.sim_sgsimg.img",
            "S1.0.1_verified_22051113", 799'782, 1'671'168, 155, 741'330'000},
           {sdk3_model, "S3.0.1_verified_22102414", 1'481'440, 622'592, 99, 1'405'146'000},
           {"sigmastar-models/sdy48.img", "S3.1.1_TEST0_not_verified_24041217", 557'248, 540'672, 0,
            0}}));
  const Json model = run_json({"model", corpus(file)});
  CHECK(model["warnings"].empty());
  CHECK(model["sdk_version"] == version);
  CHECK(model["model_bytes"] == bytes);
  CHECK(model["variable_buffer_bytes"] == buffer);
  CHECK(model["macs"] == macs);
  CHECK(model["source_macs"] == macs);
  REQUIRE(model["operators"].size() == operators);
  Figure sum = 0;
  for (const Json& operation : model["operators"]) sum += operation["macs"].get<Figure>();
  CHECK(sum == macs);
  if (file == first_model) CHECK(model["dram_traffic_bytes"] == 34'797'040);
  // Only the third has a printout of its own in that folder.
  CHECK(model["printouts"].is_null() == (file != sdk3_model));
}

TEST_CASE("The four real models of SDK S02 give the corpus's figures") {
  using Figure = std::int64_t;
  const auto [file, version, bytes, buffer, stored, executed] =
      GENERATE(table<std::string, std::string, Figure, Figure, Figure, Json>(
          {{"sdy48.img", "S02.0.1_verified_23122114_debug", 492'688, 1'646'592, 733'116'000,
            733'116'000},
           {"sed_tbs.img", "S02.0.4_TEMP_not_verified_24062614", 1'517'136, 98'304, 43'899'904,
            193'823'744},
           {"kws_c32m.img", "S02.0.1_verified_23122114_debug", 1'194'992, 221'184, 49'252'288,
            51'574'720},
           {"bnr_mot_1920x1080_v1.img", "S02.0.5", 162'448, 6'955'008, 2'318'536'704, nullptr}}));
  const Path path = corpus("sigmastar-models-s02") / file;
  const Json model = run_json({"model", path});
  CHECK(model["warnings"].empty());
  CHECK_THAT(model["sdk_version"], Catch::StartsWith(version));
  CHECK(model["model_bytes"] == bytes);
  CHECK(model["variable_buffer_bytes"] == buffer);
  CHECK(model["source_macs"] == stored);
  CHECK(model["macs"] == executed);
  CHECK(model["operators"].is_null() == executed.is_null());
  CHECK_FALSE(model["inputs"].empty());
  const std::string page = run_cli({"html", path, "-o", "-"}).out;
  for (const Figure figure : {bytes, buffer, stored})
    CHECK_THAT(page, Contains(format_count(figure)));
  if (file != "kws_c32m.img") return;
  Figure products = 0;
  Figure macs = 0;
  for (const Json& operation : model["operators"]) {
    if (operation["type"] != "BATCH_MATMUL") continue;
    ++products;
    macs += operation["macs"].get<Figure>();
  }
  CHECK(products == 74);
  CHECK(macs == 22'982'656);
}

TEST_CASE("Renumbered blocks of two models are compared with each other") {
  // The block that is model.8 in the first is model.9 in the second, and the other way round.
  const Json diff =
      run_json({"diff", corpus(first_model),
                corpus("sigmastar-models/sypdy2.4803013_V2.1_20220714_fixed.sim_sgsimg.img")});
  for (const Json& row : diff["models"]["convolutions"])
    CHECK_THAT(row["weight"], !Contains("model.8.") && !Contains("model.9."));
  CHECK_THAT(diff["verdict"], Contains("only renumbered"));
}

TEST_CASE("A model's inputs and outputs are those that the board printed") {
  const Json model = run_json({"model", corpus("sigmastar-models/sypfa5.480302-board.txt")});
  const Json& printed = model["printouts"].at(0)["tensors"];
  Json tensors = model["inputs"];
  tensors.insert(tensors.end(), model["outputs"].begin(), model["outputs"].end());
  REQUIRE(tensors.size() == printed.size());
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    CHECK(tensors[index]["name"] == printed[index]["name"]);
    CHECK(tensors[index]["format"] == printed[index]["dtype"]);
    CHECK(printed[index]["size"] == tensors[index]["buffer_bytes"].dump());
    CHECK(tensors[index]["shape"] == parse_json(printed[index]["shape"].get<std::string>()));
  }
  CHECK(tensors[1]["element_type"] == "float32");
  CHECK(model["dram_traffic_bytes"].is_null());
}

TEST_CASE("A model that is cut short, damaged or of another version says what could be read") {
  const std::string whole = read_file(corpus(first_model));
  const Scratch scratch;
  const Path file = scratch / GENERATE("net.img", "NET.renamed");
  const auto read = [&](const std::string& bytes) {
    write_file(file, bytes);
    return run_cli({"model", file, "--json"});
  };
  CHECK_THAT(read(whole.substr(0, 300)).err, Contains("cut short") && Contains(file.string()));
  const CliRun without_graph = read(whole.substr(0, 9000));
  CHECK(without_graph.status == 3);
  CHECK_THAT(without_graph.err, Contains("cut short: it has 9,000 of the 817,728 bytes"));
  CHECK(parse_json(without_graph.out)["model_bytes"] == 693'760);
  CHECK(parse_json(without_graph.out)["operators"].is_null());
  CHECK_THAT(read(whole.substr(0, whole.size() - 1)).err, Contains("cut short"));
  CHECK_THAT(read(std::string(whole).replace(8192, 4, "\xff\xff\xff\x7f")).err,
             Contains("is damaged"));
  CHECK_THAT(read(std::string(whole).replace(0xd2, 1, "\1")).err,
             Contains("do not account for the total"));

  const Json newer = parse_json(read(std::string(whole).replace(0xda, 2, "X7")).out);
  CHECK(newer["warnings"].empty());
  CHECK(newer["sdk_version"] == "X7.0.9_verified_23051011_debug");
  CHECK(newer["model_bytes"] == 693'760);
  const Json unknown = parse_json(read(std::string(whole).replace(0x174, 4, 4, '\0')).out);
  CHECK_THAT(warnings_of(unknown), Contains("is laid out unlike"));
  CHECK(unknown["model_bytes"].is_null());
  CHECK(unknown["operators"].size() == 105);
  CHECK(parse_json(read(std::string(whole).replace(0x14, 4, 4, '\0')).out)["variable_buffer_bytes"]
            .is_null());
}

TEST_CASE("Models together need their sizes summed and the largest variable buffer") {
  const Json two = run_json({"model", corpus(first_model), corpus(sdk3_model)});
  CHECK(two["together_bytes"] == 693'760 + 1'481'440 + 1'646'592);
  const Json all = run_json({"model", corpus("sigmastar-models")});
  CHECK(all["models"].size() == 4);
  CHECK(all["model_bytes"] == 693'760 + 799'782 + 1'481'440 + 557'248);
  CHECK(all["variable_buffer_bytes"] == 1'671'168);
}

TEST_CASE("Two models are compared by their figures, their types and their convolutions") {
  const Json diff = run_json({"diff", corpus(first_model), corpus(sdk3_model)});
  CHECK(diff["cycles_delta"].is_null());
  CHECK(diff["models"]["figures"][0]["delta"] == 1'481'440 - 693'760);
  for (const char* rows : {"types", "convolutions"}) {
    std::int64_t sum = 0;
    for (const Json& row : diff["models"][rows]) sum += row["macs_delta"].get<std::int64_t>();
    CHECK(sum == 1'405'146'000 - 732'549'000);
  }
  CHECK_THAT(diff["verdict"], Contains("99 operators against A's 105"));
  CHECK(run_json({"diff", corpus(first_model), corpus(first_model)})["models"]["convolutions"]
            .empty());
}

TEST_CASE("A log of three inferences is split by its model's operators") {
  const Path log = shared_case("sigmastar-three-inferences");
  const Json result = run_json({"layers", log, "-v", "37X", "--model", corpus(first_model)});
  const Json operators = run_json({"model", corpus(first_model)})["operators"];
  CHECK(result["warnings"].empty());
  CHECK(result["inferences"] == 3);
  REQUIRE(result["layers"].size() == 315);
  for (std::size_t index = 0; index < 315; ++index) {
    const Json& layer = result["layers"][index];
    REQUIRE(layer["inference"] == index / 105);
    REQUIRE(layer["type"] == operators[index % 105]["type"]);
  }
  // The first convolution gives 240 × 400 × 16 values, each from 3 × 3 × 3.
  CHECK(result["layers"][210]["macs"] == 240 * 400 * 16 * 27);
  CHECK(run_json({"layers", log, "-v", "37X"})["inferences"] == 1);
  CHECK(
      run_json({"layers", log, "-v", "37X", "--inferences", "3", "--inference", "2"})["layers"].at(
          0)["index"] == 210);
  CHECK(run_cli({"layers", log, "-v", "37X", "--inferences", "2"}).status == 3);
  const Json other = run_json({"layers", log, "-v", "37X", "--model", corpus(sdk3_model)});
  CHECK_THAT(warnings_of(other), Contains("has 99 operators, but core 0 ran 315 layers"));
  CHECK(other["layers"][0]["macs"].is_null());
}

TEST_CASE("A layer's median passes over an odd first inference") {
  const Scratch scratch;
  // Layer 0 takes 90,000, 41,472 and 42,000 cycles, and every other 100,000.
  write_looped_log(scratch, 315, [](int inference, int position) -> std::uint64_t {
    constexpr std::array<std::uint64_t, 3> first{90'000, 41'472, 42'000};
    return position == 0 ? first.at(static_cast<std::size_t>(inference)) : 100'000;
  });
  write_file(scratch / "other.img", read_file(corpus(sdk3_model)));
  const Json result = run_json({"layers", scratch.path(), "-v", "maruko"});
  const Json& spread = result["layer_spread"].at(0);
  CHECK(spread["median_cycles"] == 42'000);
  CHECK(spread["first_cycles"] == 90'000);
  CHECK(spread["spread"].get<double>() == Approx((90'000 - 41'472) / 42'000.0));
  // Layer 0 has 41,472,000 multiply-accumulates.
  CHECK(result["layers"][105]["macs_per_cycle"] == 1000);
  CHECK_THAT(run_json({"insights", scratch.path(), "-v", "37X"})["findings"].dump(),
             Contains("slow_convolution"));

  const Scratch once;
  write_looped_log(once, 105, [](int, int position) -> std::uint64_t {
    return position == 0 ? 40'000 : 100'000;
  });
  CHECK(run_json({"diff", once.path(), scratch.path(), "-v", "37X"})["cycles_delta"] == 2000);
  // The model needs no chip, though a log lies beside it.
  CHECK(run_json({"model", once / "net.img"})["operators"].size() == 105);
}

TEST_CASE("A log that ends inside an inference is split only by the user's figure") {
  const Scratch scratch;
  write_looped_log(scratch, 250,
                   [](int inference, int) -> std::uint64_t { return 100 << inference; });
  const Json unsplit = run_json({"layers", scratch.path(), "-v", "37X"});
  CHECK(unsplit["layers"][0]["type"].is_null());
  CHECK_THAT(warnings_of(unsplit), Contains("--layers-per-inference 105"));
  const Json split =
      run_json({"layers", scratch.path(), "-v", "37X", "--layers-per-inference", "105"});
  CHECK(split["layers"][210]["type"] == "CONV_2D");
  CHECK(split["layer_spread"][0]["median_cycles"] == 150);
  CHECK_THAT(warnings_of(split), Contains("only 40 of its 105 layers"));
}

}  // namespace tilescope::test
