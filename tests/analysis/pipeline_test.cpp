#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>

#include "analysis/attribution/model_layers.hpp"
#include "present/sentences/pipeline.hpp"
#include "support/fixtures.hpp"
#include "support/made_up_models.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// The documented rule for a stage's memory on one tile, written out apart from the planner.
struct StageBytes {
  Bytes always = 0;
  Bytes working = 0;
};

StageBytes stage_bytes(const LayerCosts& costs, std::size_t tile, std::size_t first,
                       std::size_t end, std::int64_t after) {
  const auto input_of = [&](std::size_t layer) {
    return layer == 0 ? costs.input[tile] : costs.layers[layer - 1].passed[tile];
  };
  StageBytes bytes;
  Bytes stashed = input_of(first);
  Bytes held = input_of(first);
  for (std::size_t index = first; index < end; ++index) {
    const LayerCost& layer = costs.layers[index];
    bytes.always += layer.resident[tile];
    const Bytes beside = costs.is_training ? held + layer.passed[tile] : input_of(index);
    bytes.working = std::max(bytes.working, beside + layer.working[tile]);
    held += costs.checkpointing.way == Recomputing::Layers ? layer.passed[tile] : layer.held[tile];
    if (index > first && costs.checkpointing.way != Recomputing::Stages) stashed += input_of(index);
    if (costs.checkpointing.way == Recomputing::Off)
      stashed += std::max<Bytes>(0, layer.held[tile] - layer.passed[tile]);
  }
  if (costs.is_training && after > 0) bytes.always += stashed * ((2 * after) + 1);
  return bytes;
}

Cycles stage_cycles(const LayerCosts& costs, std::size_t first, std::size_t end) {
  Cycles cycles = 0;
  for (std::size_t index = first; index < end; ++index) {
    const bool again =
        (costs.checkpointing.way == Recomputing::Stages && end < costs.layers.size()) ||
        (costs.checkpointing.way == Recomputing::Layers && index + 1 < costs.layers.size());
    cycles += costs.layers[index].cycles() +
              (costs.is_training && again ? costs.layers[index].forward_cycles : 0);
  }
  return cycles;
}

/// The least cycles of the slowest IPU, over every split that fits. With a `tail` of 1, the last
/// layer is a further stage on the first IPU.
std::optional<Cycles> brute_force(const LayerCosts& costs, std::size_t first, std::int64_t stages,
                                  std::size_t tail) {
  const std::size_t count = costs.layers.size() - tail;
  if (stages == 0) return first == count ? std::optional<Cycles>(0) : std::nullopt;
  std::optional<Cycles> best;
  for (std::size_t end = first + 1; end <= count; ++end) {
    const std::optional<Cycles> rest = brute_force(costs, end, stages - 1, tail);
    bool fits = rest && !costs.layers[end - 1].is_tied_to_next;
    const std::size_t own_end = first == 0 ? costs.layers.size() : count;
    for (std::size_t tile = 0; tile < costs.shared.size(); ++tile) {
      const StageBytes own =
          stage_bytes(costs, tile, first, end, stages - 1 + static_cast<std::int64_t>(tail));
      const StageBytes last = stage_bytes(costs, tile, count, own_end, 0);
      fits = fits &&
             costs.shared[tile] + own.always + last.always + std::max(own.working, last.working) <=
                 costs.budget;
    }
    if (!fits) continue;
    const Cycles cycles =
        std::max(stage_cycles(costs, first, end) + stage_cycles(costs, count, own_end), *rest);
    best = std::min(best.value_or(cycles), cycles);
  }
  return best;
}

sample::SampleOptions pipelined(const std::vector<std::uint32_t>& split) {
  return {.ipus = static_cast<std::uint32_t>(split.size()),
          .tiles_per_ipu = 64,
          .layers = std::reduce(split.begin(), split.end()),
          .hidden_size = 128,
          .sequence_length = 64,
          .batch_size = 2,
          .runs = 1,
          .split = split};
}

std::int64_t live_peak_of_ipu(const Path& folder, std::size_t ipu) {
  return query_one(folder,
                   "SELECT max(always_live_bytes + not_always_live_max_bytes) FROM memory_by_tile "
                   "WHERE tile / 64 = " +
                       std::to_string(ipu));
}

}  // namespace

TEST_CASE("The plan equals a search of every split, on small random models") {
  std::mt19937 random(GENERATE(range(1U, 21U)));
  int unfitting = 0;
  for (int model = 0; model < 40; ++model) {
    // The search starts with 16 tiles, and adds others that a split overfills.
    const std::size_t tiles = model < 30 ? 3 : 60;
    LayerCosts costs = random_model(random, 1 + (random() % (tiles == 3 ? 9 : 6)), tiles);
    costs.budget = 300 + static_cast<Bytes>(random() % 900);
    costs.framework = Framework::PopArt;
    costs.ends_on_first_ipu = random() % 3 == 0;
    if (costs.layers.size() > 3) costs.layers[1].is_tied_to_next = random() % 2 == 0;
    std::optional<std::uint32_t> fewest;
    for (auto ipus = static_cast<std::uint32_t>(costs.layers.size()); ipus > 0; --ipus) {
      // It ends with today's, which is all that is tried on one IPU.
      for (const Recomputing way : {Recomputing::Layers, Recomputing::Stages, Recomputing::Off}) {
        costs.checkpointing.way = way;
        const std::optional<Cycles> least =
            brute_force(costs, 0, ipus, costs.ends_on_first_ipu && ipus > 1 ? 1 : 0);
        const std::optional<Split> split = fastest_split(costs, ipus, {way});
        REQUIRE(split.has_value() == least.has_value());
        unfitting += split ? 0 : 1;
        if (!split || ipus == 1) continue;
        fewest = ipus;
        const SplitPrediction prediction = predict_split(costs, *split, {way});
        std::vector<Cycles> by_ipu(ipus);
        for (const SplitPrediction::Stage& stage : prediction.stages)
          by_ipu.at(stage.ipu.value) += stage.cycles.value_or(0);
        REQUIRE(prediction.ipus() == ipus);
        REQUIRE(prediction.fits == true);
        REQUIRE(std::ranges::max(by_ipu) == least);
      }
    }
    REQUIRE(fewest_ipus(costs) == (brute_force(costs, 0, 1, 0) ? 1 : fewest));
  }
  CHECK(unfitting > 0);
}

TEST_CASE("A report generated with the planned split has the predicted cycles and peaks") {
  const auto [split, ipus, widths, replicas] =
      GENERATE(table<std::vector<std::uint32_t>, int, std::vector<std::int64_t>, std::uint32_t>(
          {{{2, 2, 4, 4}, 4, {4}, 1},
           {{1, 1, 1, 9}, 4, {8, 1, 4}, 1},
           {{12}, 3, {16, 2}, 1},
           {{2, 2, 2, 2}, 3, {4}, 2}}));
  const Scratch scratch;
  const auto write = [&, widths = widths, replicas = replicas](
                         const std::vector<std::uint32_t>& layers, const char* name) {
    sample::SampleOptions options = pipelined(layers);
    options.mlp_widths = widths;
    options.replicas = replicas;

    sample::write_sample(options, scratch / name);
    return run_json({"trace", scratch / name})["device_cycles"].get<double>();
  };
  const double today = write(split, "today");
  const Json plan = run_json({"plan", scratch / "today", "--ipus", std::to_string(ipus)});
  CHECK(plan["basis"] == "measured");
  CHECK(plan["layers"].size() == std::reduce(split.begin(), split.end()));
  CHECK(plan["current"]["split"] == split);
  CHECK(plan["current"]["device_cycles"] == today);

  const double real = write(plan["best"]["split"], "planned");
  if (std::cmp_greater_equal(ipus, split.size())) CHECK(real < today * 0.95);
  CHECK(plan["best"]["device_cycles"].get<double>() == Approx(real).epsilon(0.1));
  for (std::size_t ipu = 0; ipu < plan["best"]["stages"].size(); ++ipu) {
    CHECK(plan["best"]["stages"][ipu]["peak_tile_bytes"].get<double>() ==
          Approx(live_peak_of_ipu(scratch / "planned", ipu)).epsilon(0.1));
  }
  const Json again = run_json({"plan", scratch / "planned"});
  CHECK(again["current_is_best"] == true);
  CHECK_THAT(again["verdict"], Contains("already the best"));
}

TEST_CASE("A model that does not fit on one IPU is planned from estimates, or from memory alone") {
  const Scratch scratch;
  sample::SampleOptions options = pipelined({16});
  options.batch_size = 8;
  options.runs = 0;
  sample::write_sample(options, scratch / "one");
  const Json none = run_json({"plan", scratch / "one"});
  CHECK(none["basis"] == "estimated");
  CHECK(none["best"].is_null());
  REQUIRE(none["fewest_ipus"] > 1);
  const std::string fewest = none["fewest_ipus"].dump();
  const Json planned = run_json({"plan", scratch / "one", "--ipus", fewest});
  const std::string second = planned["best"]["stages"][1]["layers"][0];
  CHECK(planned["code"][0] == "model.encoder." + second.substr(8) +
                                  " = poptorch.BeginBlock(model.encoder." + second.substr(8) +
                                  ", ipu_id=1)");
  options.split = planned["best"]["split"].get<std::vector<std::uint32_t>>();
  options.ipus = none["fewest_ipus"];
  if (planned["best"]["recomputation"] == "layers") options.recomputed_layers = options.layers - 1;
  sample::write_sample(options, scratch / "split");
  CHECK(query_one(scratch / "split", "SELECT max(total_including_gaps) FROM memory_by_tile") <=
        638'976);

  edit_profile(scratch / "one", "UPDATE compute_sets SET cycles_by_tile_ids = NULL");
  const Json blind = run_json({"plan", scratch / "one", "--ipus", fewest});
  CHECK(blind["basis"] == "memory");
  CHECK(blind["best"]["device_cycles"].is_null());
  CHECK(blind["layers"][0]["cycles"].is_null());
  CHECK_THAT(warnings_of(blind), Contains("includeCycleEstimates"));
  CHECK(run_cli({"plan", scratch / "one", "--ipus", "17"}).status == 2);
  CHECK(run_cli({"plan", scratch / "one", "--layer-pattern", "("}).status == 2);
  CHECK(run_json({"plan", scratch / "one", "--layer-pattern", R"(layer(\d+)/)"})["layers"].size() ==
        16);
}

TEST_CASE("Layers are found by their usual names, with their gradients and updates") {
  const auto [forward, other, layer] = GENERATE(table<std::string, std::string, std::string>(
      {{"bert/encoder/layer_3/dense", "gradients/bert/encoder/layer_3/dense_grad",
        "bert/encoder/layer_3"},
       {"encoder/3/fc/Matmul", "model.encoder.3.fc.weight", "encoder/3"},
       {"blocks.3.attn", "optimizer/blocks.3.attn", "blocks.3"},
       {"transformer/h/3/mlp", "Adam/update/transformer/h/3/mlp", "transformer/h/3"}}));
  const std::vector<ModelOperation> operations{
      {.name = "embedding/layer_norm", .pass = TrainingPass::Forward, .steps = {{0}}},
      {.name = forward, .pass = TrainingPass::Forward, .steps = {{1}}},
      {.name = "decoder/layer30/x", .pass = TrainingPass::Forward, .steps = {{2}}},
      {.name = other, .pass = TrainingPass::Update, .steps = {{3}}}};
  const ModelLayers layers = find_layers(operations, "");
  CHECK(layers.names == std::vector<std::string>{layer, "decoder/layer30"});
  CHECK_FALSE(layers.by_operation[0]);
  CHECK(layers.by_operation[3] == layers.by_operation[1]);
  const CliRun unnamed = run_cli({"plan", corpus("firehose-qr")});
  CHECK(unnamed.status == 3);
  CHECK_THAT(unnamed.err, Contains("--layer-pattern"));
}

TEST_CASE("A layer's name cannot put code into the lines of a split") {
  LayerCosts costs{.basis = LayerCosts::Basis::Run,
                   .layers = {{"a"}, {"x); evil()\nlayer1"}},
                   .micro_batches = 2,
                   .current = {2},
                   .framework = Framework::PopTorch};
  costs.layers[1].module_path = {"x); evil()\nlayer1"};
  CHECK(split_code(costs, predict_split(costs, {1, 1}, {Recomputing::Off})) ==
        std::vector<std::string>{
            R"(layer = poptorch.BeginBlock(layer, ipu_id=1)  # x); evil()\x0alayer1)"});
}

TEST_CASE("Replicas are not stages, and an unbalanced pipeline's remedy is the planned split") {
  const Scratch scratch;
  sample::SampleOptions options = pipelined({1, 7});
  options.replicas = 2;
  sample::write_sample(options, scratch.path());
  const Json pipeline = run_json({"pipeline", scratch.path()});
  REQUIRE(pipeline["stages"].size() == 2);
  CHECK(pipeline["from_marks"] == true);
  CHECK(pipeline["slowest_stage"] == 1);
  const Json& first = pipeline["stages"][0];
  CHECK(first["layers"] == Json::array({"encoder/layer0"}));
  // Two samples of 64 tokens with 128 half-precision features.
  CHECK(first["passed_bytes"] == 2 * 64 * 128 * 2);
  CHECK(first["busy_cycles"].get<int>() + first["idle_cycles"].get<int>() ==
        pipeline["device_cycles"]);
  CHECK(first["backward_cycles"] > first["forward_cycles"]);
  CHECK(first["headroom_bytes"] ==
        638'976 -
            query_one(scratch.path(),
                      "SELECT max(total_including_gaps) FROM memory_by_tile WHERE tile < 64"));

  const Json plan = run_json({"plan", scratch.path()});
  const Json findings = run_json({"insights", scratch.path()})["findings"];
  const auto idle = std::ranges::find(findings, "idle_stages",
                                      [](const Json& finding) { return finding["rule"]; });
  REQUIRE(idle != findings.end());
  CHECK((*idle)["remedies"][0]["saves"] == plan["gain_cycles"]);
  CHECK((*idle)["remedies"][0]["code"] == plan["code"]);
}

TEST_CASE("Without marks each IPU is a stage, and host transfers are set against compute") {
  const Scratch scratch;
  // Two replicas of two IPUs of two tiles. On IPU 0, a copy of 100 cycles has 40 beside compute.
  write_file(scratch / "execution.json", R"({"target": {"numIPUs": 4, "numReplicas": 2},
    "simulation": {"steps": [
      {"type": "StreamCopy", "tileCyclesRLE": [17, 100, 0, 0, 0, 0, 0, 0, 0]},
      {"type": "OnTileExecute", "name": "a", "tileCyclesRLE": [17, 0, 40, 900, 900, 1, 1, 1, 1]},
      {"type": "OnTileExecute", "name": "b", "tileCyclesRLE": [17, 500, 0, 0, 0, 0, 0, 0, 0]}]}})");
  const Json pipeline = run_json({"pipeline", scratch.path()});
  CHECK(pipeline["from_marks"] == false);
  REQUIRE(pipeline["stages"].size() == 2);
  CHECK(pipeline["stages"][0]["busy_cycles"] == 600);
  CHECK(pipeline["stages"][0]["lost_cycles"] == 300);
  CHECK(pipeline["stages"][0]["forward_cycles"].is_null());
  const Json trace = run_json({"trace", scratch.path()});
  CHECK(trace["host_transfers"] ==
        Json{{"cycles", 100}, {"overlapped_cycles", 40}, {"overlap_gain_cycles", 60}});
  CHECK(trace["flops_per_second"].is_null());
  CHECK_THAT(trace["throughput_missing"], Contains("profiler.includeFlopEstimates"));
}

TEST_CASE("Throughput is the estimated FLOPs over device time, against the target's peak") {
  const Scratch scratch;
  sample::SampleOptions options = pipelined({1, 1});
  options.runs = 2;
  sample::write_sample(options, scratch.path());
  const Json operations =
      run_json({"operations", scratch.path(), "--layer", "poplibs"})["operations"];
  double flops = 0;
  for (const Json& row : operations)
    flops += row["estimated_flops"].get<double>() * row["executions"].get<double>();
  const Json trace = run_json({"trace", scratch.path()});
  const double cycles = trace["device_cycles"];
  CHECK(trace["flops_per_second"].get<double>() == Approx(flops / (cycles / 1'849'000'000)));
  // 128 tiles, each of 128 FLOPs in a cycle.
  CHECK(trace["share_of_fp16_peak"].get<double>() == Approx(flops / (cycles * 128 * 128)));

  const Json row =
      *std::ranges::find(operations, "head/logits", [](const Json& one) { return one["name"]; });
  // A product of 128 by 128 and 128 by 4,096, and one addition for each result.
  const double once = 128.0 * 4096 * ((2 * 128) + 1);
  CHECK(row["ipus"] == Json::array({1}));
  CHECK(row["share_of_fp16_peak"].get<double>() ==
        Approx(once * 16 / (row["cycles"].get<double>() * 64 * 128)));
  CHECK(open_poplar(corpus("firehose-qr"))->target()->fp16_flops_per_cycle == 128);
}

}  // namespace tilescope::test
