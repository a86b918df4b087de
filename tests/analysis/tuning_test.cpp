// The search for settings, against reports that are generated with what it says.

#include <catch2/catch.hpp>
#include <cmath>

#include "analysis/prediction_error.hpp"
#include "analysis/tuning/ranking.hpp"
#include "core/ranges.hpp"
#include "support/tuned_programs.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// A pipeline that needs about twice the tile.
sample::SampleOptions overflowing_pipeline() {
  return {.seed = 3,
          .ipus = 2,
          .tiles_per_ipu = 64,
          .layers = 4,
          .hidden_size = 96,
          .sequence_length = 128,
          .batch_size = 8,
          .runs = 1,
          .accumulation_steps = 4,
          .adam = true};
}

}  // namespace

TEST_CASE("An error that has been seen moves the predictions near it, as the arithmetic says") {
  // For a tile's bytes: 0.1 is shared, 0.005 is the micro batch's, and the mapping has its own.
  const Belief unseen = ErrorModel(ErrorModel::Figure::TileBytes).expect({});
  const double common = (0.1 * 0.1) + (0.005 * 0.005);
  const double all = unseen.deviation * unseen.deviation;
  REQUIRE(all > common);

  ErrorModel model(ErrorModel::Figure::TileBytes);
  model.observe({}, 100, 120);
  CHECK(model.expect({}).mean == Approx(std::log(1.2) * common / all));
  CHECK(model.expect({}).deviation == Approx(std::sqrt(all - (common * common / all))));
  model.observe({}, 100, 110);
  CHECK(model.expect({}).mean == Approx(std::log(1.2 * 1.1) * common / (all + common)));

  // A range holds nine in ten, so 5% are past each of its ends.
  const Belief belief{.mean = std::log(2.0), .deviation = 0.5};
  CHECK(belief.chance_within(100, belief.range_of(100).low) == Approx(0.05));
  CHECK(belief.chance_within(100, 200) == Approx(0.5));
  CHECK(belief.chance_within(100, belief.range_of(100).high) == Approx(0.95));
  // A standard normal distribution has 69.146% below half a deviation.
  CHECK(belief.expected_excess(100, 200) ==
        Approx(200 * ((std::exp(0.125) * 0.69146) - 0.5)).epsilon(1e-4));
}

TEST_CASE("A trial with one split says less about another, the further its batch is from today's") {
  const auto doubt_after_trial = [](double micro_batch, const std::vector<std::uint32_t>& split) {
    ErrorModel model(ErrorModel::Figure::Speed);
    model.observe({.micro_batch = micro_batch, .split = {3, 2}}, 100, 110);
    return model.expect({.micro_batch = micro_batch, .split = split}).deviation;
  };
  CHECK(doubt_after_trial(0, {4, 1}) == doubt_after_trial(0, {3, 2}));
  CHECK(doubt_after_trial(std::log(8.0), {4, 1}) > 2 * doubt_after_trial(std::log(8.0), {3, 2}));
}

TEST_CASE("The first candidate is not one whose risk outweighs its small lead") {
  const auto rated = [](double speed, double chance, Bytes bytes) {
    return RatedCandidate{
        {.tile_bytes = {bytes}, .chance_to_fit = chance, .speedup = Ranged<double>{speed}}, speed};
  };
  const auto listed_speeds = [&](double speed, double chance_to_fit) {
    return each_of(worth_listing({rated(100, 1, 400'000), rated(speed, chance_to_fit, 580'000)}),
                   [](const Candidate& candidate) { return candidate.speedup->value; });
  };
  // 102 × 0.9 is below 100, and 104 × 0.99 above it.
  CHECK(listed_speeds(102, 0.9) == std::vector<double>{100});
  CHECK(listed_speeds(104, 0.99) == std::vector<double>{104, 100});
  // A large lead is shown, whatever its risk.
  CHECK(listed_speeds(110, 0.9) == std::vector<double>{110, 100});
  // Each is a better bet than the next faster one, but 100 is more than 6% below 110.
  const std::vector<Candidate> listed =
      worth_listing({rated(100, 1, 400'000), rated(105, 0.9, 560'000), rated(110, 0.82, 590'000)});
  CHECK(listed.front().speedup->value == 105);
}

TEST_CASE("Trials reach a split that is one layer from the one predicted to be fastest") {
  // From a micro batch of 1, its head is predicted to grow more slowly than it does.
  const sample::SampleOptions program = program_of_shape(4036);
  const Scratch scratch;
  sample::write_sample(program, scratch / "today");
  const Json first = run_json({"tune", scratch / "today"})["candidates"][0];
  REQUIRE(first["settings"]["split"] == Json{3, 2});
  const Compiled better =
      compile(with_settings(program, {8, 8, 0, false, false, {4, 1}}), scratch / "better");
  std::vector<std::string> arguments{"tune", scratch / "today",  "--json", "--trials", "4",
                                     "-o",   scratch / "trials", "--"};
  append(arguments, compiler_command(program));
  const Json tuned = parse_json(run_cli(arguments).out);
  double fastest = 0;
  for (const Json& trial : tuned["trials"]) {
    if (trial["fits"] == true)
      fastest = std::max(fastest, trial["samples_per_second"].get<double>());
  }
  CHECK(fastest >= 0.99 * better.samples_per_second);
}

TEST_CASE("The generator maps afresh when a setting changes, and not for what is planted") {
  const Scratch scratch;
  const auto tiles_of_a_weight = [&](const std::string& name, const auto& change) {
    sample::SampleOptions options = small_sample();
    change(options);
    sample::write_sample(options, scratch / name);
    return query(scratch / name,
                 "SELECT tile, size_bytes, string LIKE '%expand%' FROM vars_info JOIN "
                 "vars_string_table s ON s.id = name_base_id "
                 "WHERE string LIKE 'encoder/layer0/%.weight#' ORDER BY 1, 2, 3");
  };
  using Options = sample::SampleOptions;
  const auto today = tiles_of_a_weight("today", [](Options&) {});
  CHECK(tiles_of_a_weight("planted", [](Options& next) { next.planted_bytes = 4096; }) == today);
  CHECK(tiles_of_a_weight("batch", [](Options& next) { next.batch_size *= 2; }) != today);
  CHECK(tiles_of_a_weight("recompute", [](Options& next) { next.recomputed_layers = 1; }) != today);
  CHECK(tiles_of_a_weight("offload", [](Options& next) { next.offload_optimiser_state = true; }) !=
        today);
  CHECK(tiles_of_a_weight("proportion", [](Options& next) { next.memory_proportion = 0.4; }) !=
        today);
}

TEST_CASE("The first remedy for an overflow is the first candidate, and the advice then stays") {
  const Scratch scratch;
  const sample::SampleOptions program = overflowing_pipeline();
  sample::write_sample(program, scratch / "today");
  const Json first = run_json({"tune", scratch / "today"})["candidates"][0];
  const Json finding = run_json({"insights", scratch / "today"})["findings"][0];
  REQUIRE(finding["severity"] == "critical");
  CHECK(finding["remedies"][0]["candidate"]["settings"] == first["settings"]);
  CHECK(finding["remedies"][0]["code"] == first["code"]);

  const TuningSettings settings = settings_in(first["settings"]);
  CHECK(settings.micro_batch_size * settings.accumulation == 32);
  CHECK_THAT(first["code"].dump(),
             Contains("batch_size=" + std::to_string(settings.micro_batch_size) + ")") &&
                 Contains("gradientAccumulation(" + std::to_string(settings.accumulation) + ")"));
  const Compiled real = compile(with_settings(program, settings), scratch / "tuned");
  REQUIRE(real.fits());
  CHECK(is_in_range(first, "peak_tile_bytes", static_cast<double>(real.fullest_tile_bytes)));
  CHECK(is_in_range(first, "samples_per_second", real.samples_per_second));
  CHECK_THAT(run_json({"insights", scratch / "tuned"}).dump(),
             !Contains("larger_micro_batch") && !Contains("Twice the micro batch") &&
                 !Contains("keep_optimiser_state_on_chip"));
}

TEST_CASE(
    "With room to spare, the search takes a larger batch, and undoes what only saves memory") {
  const Scratch scratch;
  const sample::SampleOptions program{.tiles_per_ipu = 128,
                                      .layers = 3,
                                      .hidden_size = 128,
                                      .sequence_length = 32,
                                      .batch_size = 1,
                                      .runs = 1,
                                      .accumulation_steps = 12,
                                      .recomputed_layers = 3,
                                      .adam = true,
                                      .offload_optimiser_state = true};
  const Compiled today = compile(program, scratch / "today");
  const Json tuned = run_json({"tune", scratch / "today"});
  CHECK(settings_in(tuned["today"]) == TuningSettings{1, 12, 3, false, true, {3}});
  const TuningSettings best = settings_in(tuned["candidates"][0]["settings"]);
  CHECK(best.micro_batch_size > 1);
  CHECK(best.micro_batch_size * best.accumulation == 12);
  CHECK(best.recomputed_layers == 0);
  CHECK_FALSE(best.offloads_state);
  CHECK_THAT(tuned["code"].dump(), Contains("NoRecompute") && Contains("useOnChipStorage(True)"));
  CHECK(compile(with_settings(program, best), scratch / "best").samples_per_second >
        2 * today.samples_per_second);
}

TEST_CASE("A report shows the settings that it was made with") {
  const auto [framework, settings] = GENERATE(table<sample::Imitated, TuningSettings>(
      {{sample::Imitated::PopTorch, {2, 6, 0, true, false, {3, 3}}},
       {sample::Imitated::PopTorch, {1, 5, 2, true, true, {4, 2}}},
       {sample::Imitated::PopTorch, {3, 4, 4, true, false, {2, 4}}},
       {sample::Imitated::PopArt, {2, 6, 0, false, true, {1, 5}}},
       {sample::Imitated::PopArt, {2, 3, 2, false, false, {6}}}}));
  const Scratch scratch;
  sample::SampleOptions program = small_sample();
  program.layers = 6;
  program.framework = framework;
  sample::write_sample(with_settings(program, settings), scratch.path());
  // Without it, the micro batch comes from the shape of the input.
  std::filesystem::remove(scratch / "app.json");
  const Json tuned = run_json({"tune", scratch.path()});
  CAPTURE(tuned["today"]);
  CHECK(settings_in(tuned["today"]) == settings);
  CHECK_THAT(warnings_of(tuned), Contains("first dimension of an input"));
}

TEST_CASE("Candidates have the micro batches that the framework demands") {
  const Scratch scratch;
  sample::SampleOptions program = overflowing_pipeline();
  program.layers = 6;
  program.tiles_per_ipu = 256;
  program.batch_size = 3;
  program.runs = 0;
  sample::write_sample(program, scratch.path());
  // Three stages need five, which 12 samples give as 1 x 12 and 2 x 6.
  const Json candidates = run_json({"tune", scratch.path(), "--ipus", "3"})["candidates"];
  REQUIRE_FALSE(candidates.empty());
  for (const Json& candidate : candidates) {
    CHECK(candidate["settings"]["micro_batch_size"] <= 2);
    CHECK(candidate["settings"]["split"].size() == 3);
    CHECK_THAT(candidate["code"].dump(), Contains("ipu_id=2") && Contains("autoRoundNumIPUs"));
  }
  const CliRun too_many = run_cli({"tune", scratch.path(), "--ipus", "7"});
  CHECK(too_many.status == 2);
  CHECK_THAT(too_many.err, Contains("needs 13 micro batches"));
}

TEST_CASE("Without cycles, settings are ranked and no speed is given") {
  const Scratch scratch;
  sample::SampleOptions program = overflowing_pipeline();
  program.runs = 0;
  sample::write_sample(program, scratch / "today");
  const Json estimated = run_json({"tune", scratch / "today"});
  CHECK(estimated["basis"] == "estimated");
  CHECK(estimated["candidates"][0]["samples_per_second"] > 0);

  edit_profile(scratch / "today", "UPDATE compute_sets SET cycles_by_tile_ids = NULL");
  const Json reasoned = run_json({"tune", scratch / "today"});
  CHECK(reasoned["basis"] == "memory");
  for (const Json& candidate : reasoned["candidates"])
    CHECK(candidate["samples_per_second"].is_null());
  CHECK_THAT(run_cli({"tune", scratch / "today"}).out,
             Contains("least loss that can be reasoned") && !Contains("Samples/s"));
  const TuningSettings first = settings_in(reasoned["candidates"][0]["settings"]);
  CHECK_FALSE(first.offloads_state);
  CHECK(compile(with_settings(program, first), scratch / "first").fits());
}

TEST_CASE("Where no split is predicted to fit, one that comes nearer than today's is listed") {
  sample::SampleOptions program = program_of_shape(3039);
  program.runs = 0;
  const Scratch scratch;
  sample::write_sample(program, scratch / "today");
  const Json first = run_json({"tune", scratch / "today"})["candidates"][0];
  CHECK(first["likely_fits"] == false);
  TuningSettings settings = settings_in(first["settings"]);
  const Compiled nearest = compile(with_settings(program, settings), scratch / "nearest");
  settings.split = {2, 2, 2};
  CHECK(nearest.fullest_tile_bytes <
        compile(with_settings(program, settings), scratch / "even").fullest_tile_bytes);
}

TEST_CASE("The allocation overhead of a new mapping follows today's, within bounds") {
  CHECK(expected_overhead_bytes(600'000, 550'000, 500'000) == 50'000);
  // At four times the limit, half of today's.
  CHECK(expected_overhead_bytes(600'000, 2'400'000, 2'300'000) == 50'000);
  CHECK(expected_overhead_bytes(600'000, 500'000, 500'000) == 20'000);
  CHECK(expected_overhead_bytes(600'000, 400'000, 100'000) == 75'000);
}

TEST_CASE("Without a run, a what-if takes its added cycles from the compiler's estimates") {
  const Scratch scratch;
  sample::SampleOptions program = small_overflowing_pipeline();
  program.tiles_per_ipu = 256;
  program.keeps_mapping = true;
  const Compiled today = compile(program, scratch / "run");
  sample::SampleOptions changed = program;
  changed.offload_optimiser_state = true;
  const Compiled offloaded = compile(changed, scratch / "offloaded");
  program.runs = 0;
  sample::write_sample(program, scratch / "unrun");
  const Json predicted = run_json({"what-if", scratch / "unrun", "--offload", "optimiser_state"});
  CHECK(predicted["added_cycles_low"] > 0);
  CHECK(is_in_range(predicted, "added_cycles",
                    static_cast<double>(offloaded.device_cycles - today.device_cycles)));
}

TEST_CASE("A report that cannot be tuned says why") {
  const CliRun real = run_cli({"tune", corpus("firehose-qr")});
  CHECK(real.status == 3);
  CHECK_THAT(real.err, Contains("--layer-pattern"));

  const Scratch scratch;
  sample::SampleOptions program = small_sample();
  program.lowered_variables = false;
  sample::write_sample(program, scratch.path());
  const CliRun bare = run_cli({"tune", scratch.path()});
  CHECK(bare.status == 3);
  CHECK_THAT(bare.err, Contains("autoReport.outputLoweredVars"));
}

}  // namespace tilescope::test
