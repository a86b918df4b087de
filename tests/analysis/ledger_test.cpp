#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <numeric>

#include "support/fixtures.hpp"
#include "tilescope/analysis/trace_pictures.hpp"

namespace tilescope::test {
namespace {

Json step(const std::string& type, const std::string& detail, std::vector<Cycles> cycles) {
  cycles.insert(cycles.begin(), (2 * std::ssize(cycles)) + 1);
  return {
      {"type", type}, {type == "Sync" ? "syncType" : "name", detail}, {"tileCyclesRLE", cycles}};
}

std::map<std::string, Cycles> ledger_of(const Json& steps, int ipus = 1) {
  const Scratch scratch;
  write_file(scratch / "execution.json",
             Json{{"simulation", {{"steps", steps}}}, {"target", {{"numIPUs", ipus}}}}.dump());
  const Json result = run_json({"ledger", scratch.path()});
  std::map<std::string, Cycles> entries;
  for (const Json& entry : result["entries"])
    entries[entry["cause"].get<std::string>() + " " + entry["name"].get<std::string>()] =
        entry["cycles"].get<Cycles>();
  return entries;
}

std::vector<Cycles> expand(const Json& list) {
  std::vector<Cycles> values;
  for (auto at = list.begin(); at != list.end();) {
    const auto header = (at++)->get<std::size_t>();
    for (std::size_t i = 0; i < header / 2; ++i)
      values.push_back((header % 2 == 1 ? at++ : at)->get<Cycles>());
    if (header % 2 == 0) ++at;
  }
  return values;
}

}  // namespace

TEST_CASE("Each real ledger sums to its trace and agrees with the stored totals") {
  const Path folder = corpus(std::string("poplar-json/") +
                             GENERATE("cluster-260", "inference-914", "inference-1385",
                                      "cluster-291", "cluster-1633", "cluster-1637"));
  const Json stored =
      Json::parse(read_file(open_report(folder)->files().anchor.path))["simulation"];
  const Json result =
      run_json({"ledger", folder, GENERATE("--top=0", "--group-depth=1", "--group-regex=(\\w+)$")});
  std::map<std::string, double> by_cause;
  Cycles sum = 0;
  for (const Json& entry : result["entries"]) {
    REQUIRE(entry["cycles"] >= 0);
    sum += entry["cycles"].get<Cycles>();
    by_cause[entry["cause"].get<std::string>()] += entry["cycles"].get<double>();
  }
  CHECK(sum == stored["cycles"]);
  CHECK(result["cycles"] == stored["cycles"]);
  const auto per_tile = [&](const char* key) {
    return Approx(stored["tileCycles"][key].get<double>() / 1216).margin(1);
  };
  CHECK(by_cause["compute"] + by_cause["rearrangement"] == per_tile("compute"));
  CHECK(by_cause["exchange"] == per_tile("doExchange"));
  CHECK(by_cause["host_transfer"] == per_tile("streamCopy"));
  // Most tiles spend these waits in an Internal sync, which must not count as imbalance.
  if (folder.filename().string().starts_with("inference"))
    CHECK(by_cause["host_wait"] > 0.99 * static_cast<double>(sum));
}

TEST_CASE("Waiting is charged to the step that made a tile late") {
  // Tile 0 arrives at 500 and the others at 100. All leave at 510.
  const auto entries = ledger_of({step("OnTileExecute", "even", {100, 100, 100, 100}),
                                  step("OnTileExecute", "a/OnTileCopy-0", {400, 0, 0, 0}),
                                  step("Sync", "Internal", {10, 410, 410, 410}),
                                  step("DoExchange", "send", {40, 20, 20, 0})});
  CHECK(entries == std::map<std::string, Cycles>{{"compute even", 100},
                                                 {"rearrangement a/OnTileCopy-0", 100},
                                                 {"slower_tiles a/OnTileCopy-0", 300},
                                                 {"other_sync Internal Sync", 10},
                                                 {"exchange send", 20},
                                                 {"other_sync send", 20}});
}

TEST_CASE("A sync of some tiles does not shift the blame to a later step") {
  const auto entries = ledger_of(
      {step("StreamCopy", "in", {1000, 1000, 1000, 0}), step("Sync", "Internal", {4, 4, 4, 0}),
       step("DoExchange", "tiny", {4, 4, 4, 0}), step("Sync", "Internal", {4, 4, 4, 1012})});
  CHECK(entries.at("slower_tiles in") == 250);
  CHECK(entries.at("slower_tiles tiny") == 1);
}

TEST_CASE("Uneven steps that cancel out cost no waiting") {
  const auto entries =
      ledger_of({step("OnTileExecute", "a", {100, 0}), step("OnTileExecute", "b", {0, 100}),
                 step("Sync", "Internal", {4, 4})});
  CHECK(entries == std::map<std::string, Cycles>{
                       {"compute a", 50}, {"compute b", 50}, {"other_sync Internal Sync", 4}});
}

TEST_CASE("A wait for the host counts only while no tile works") {
  // Tile 0 waits from 0 to 1000, while tile 1 computes until 200.
  const auto entries =
      ledger_of({step("Sync", "External", {1000, 0}), step("StreamCopy", "in", {100, 0}),
                 step("OnTileExecute", "work", {0, 200}), step("Sync", "Internal", {2, 902})});
  CHECK(entries.at("host_wait Host") == 800);
  CHECK(entries.at("compute work") == 100);
  CHECK(entries.at("host_transfer in") == 50);
}

TEST_CASE("An idle IPU is charged to the busy one's work and not to the host") {
  const auto entries = ledger_of({step("OnTileExecute", "stage", {600, 600, 0, 0}),
                                  step("Sync", "External", {50, 50, 650, 650}),
                                  step("GlobalExchange", "hand over", {8, 8, 8, 8})},
                                 2);
  CHECK(entries == std::map<std::string, Cycles>{{"compute stage", 300},
                                                 {"slower_tiles stage", 300},
                                                 {"other_sync External Sync", 50},
                                                 {"global_exchange hand over", 8}});
}

TEST_CASE("The tile picture from checkpoints equals a replay from the start") {
  const Path file = corpus("poplar-json/cluster-260/execution.json");
  const Json steps = Json::parse(read_file(file))["simulation"]["steps"];
  const Timeline timeline = make_timeline(open_report(file)->trace());
  const TileId tile{GENERATE(0U, 700U)};
  std::vector<Cycles> ends;
  for (const Json& one : steps)
    ends.push_back((ends.empty() ? 0 : ends.back()) + expand(one["tileCyclesRLE"]).at(tile.value));
  for (Cycles cycle = 0; cycle < ends.back(); cycle += 997) {
    const auto expected =
        static_cast<std::uint32_t>(std::ranges::upper_bound(ends, cycle) - ends.begin());
    REQUIRE(step_at(timeline, tile, cycle) == ExecutedId{expected});
    const std::vector edges{static_cast<double>(cycle), static_cast<double>(cycle + 1)};
    REQUIRE(
        picture_tiles(timeline, {{tile, {tile.value + 1}}, 1, edges}, Effort::Quick).cells.at(0) ==
        static_cast<std::uint8_t>(timeline.trace->steps[expected].kind));
  }
  CHECK_FALSE(step_at(timeline, tile, ends.back()));
}

TEST_CASE("A complete picture keeps the one tile that works") {
  // 4,000 steps in which only tile 1,233 of 2,000 computes, while the others wait.
  std::string steps;
  for (int i = 0; i < 2000; ++i)
    steps +=
        R"({"type": "OnTileExecute", "tileCyclesRLE": [2466, 0, 2, 9, 1532, 0]}, {"type": "Sync", "tileCyclesRLE": [2466, 10, 2, 1, 1532, 10]},)";
  steps.pop_back();
  const Scratch scratch;
  write_file(scratch / "execution.json", R"({"simulation": {"steps": [)" + steps + "]}}");
  const Timeline timeline = make_timeline(open_report(scratch.path())->trace());
  TilePictureQuery query{{{0}, {2000}}, 10, {}};
  for (int edge = 0; edge <= 1000; ++edge) query.edges.push_back(edge * 20);
  CHECK(picture_tiles(timeline, query, Effort::Quick).thinned);
  const TilePicture picture = picture_tiles(timeline, query, Effort::Complete);
  CHECK_FALSE(picture.thinned);
  for (std::size_t row = 0; row < 10; ++row)
    CHECK(static_cast<StepKind>(picture.cells.at((row * 1000) + 500)) ==
          (row == 6 ? StepKind::Compute : StepKind::InternalSync));
}

TEST_CASE("The Chrome trace has every step and none overlaps on its thread") {
  const Path folder = corpus("poplar-json/cluster-260");
  const Scratch scratch;
  REQUIRE(run_cli({"trace", folder, "--chrome", scratch / "out.json"}).status == 0);
  const Json chrome = Json::parse(read_file(scratch / "out.json"));
  std::map<int, double> ends;
  int count = 0;
  double last_end = 0;
  for (const Json& event : chrome["traceEvents"]) {
    if (event["ph"] != "X") continue;
    ++count;
    double& end = ends[event["tid"].get<int>()];
    REQUIRE(event["ts"].get<double>() >= end - 1e-9);
    end = event["ts"].get<double>() + event["dur"].get<double>();
    last_end = std::max(last_end, end);
  }
  CHECK(count == 327);
  CHECK(last_end == Approx(1'172'725 / 1600.0));
  CHECK(run_cli({"trace", folder, "--chrome", scratch / "nowhere/out.json"}).status == 3);
}

}  // namespace tilescope::test
