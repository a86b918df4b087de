#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <numeric>

#include "analysis/trace/activity.hpp"
#include "analysis/trace/ledger.hpp"
#include "analysis/trace/trace_pictures.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

Json step(const std::string& type, const std::string& detail, std::vector<Cycles> cycles) {
  cycles.insert(cycles.begin(), (2 * std::ssize(cycles)) + 1);
  return {
      {"type", type}, {type == "Sync" ? "syncType" : "name", detail}, {"tileCyclesRLE", cycles}};
}

/// By cause and name.
using Entries = std::map<std::string, Cycles>;

Entries entries_of(const Json& result) {
  Entries entries;
  for (const Json& entry : result["entries"])
    entries[entry["cause"].get<std::string>() + " " + entry["name"].get<std::string>()] =
        entry["cycles"].get<Cycles>();
  return entries;
}

Entries ledger_of(const Json& steps, int ipus = 1) {
  const Scratch scratch;
  write_file(scratch / "execution.json",
             Json{{"simulation", {{"steps", steps}}}, {"target", {{"numIPUs", ipus}}}}.dump());
  return entries_of(run_json({"ledger", scratch.path()}));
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
  const Json stored = parse_json(read_file(open_poplar(folder)->files().anchor.path))["simulation"];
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
  // The other tiles wait for a stream copy, so it costs what its slowest tile takes.
  double copies = 0;
  for (const Json& one : stored["steps"]) {
    if (one["type"] == "StreamCopy") copies += one["cycles"].get<double>();
  }
  CHECK(by_cause["host_transfer"] == Approx(copies).epsilon(0.001));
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
      {step("DoExchange", "in", {1000, 1000, 1000, 0}), step("Sync", "Internal", {4, 4, 4, 0}),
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
  // Tile 1 waits for the copy.
  CHECK(entries.at("host_transfer in") == 100);
}

TEST_CASE("An idle IPU is charged to the busy one's work and not to the host") {
  const auto entries = ledger_of({step("OnTileExecute", "stage", {600, 600, 0, 0}),
                                  step("Sync", "External", {50, 50, 650, 650}),
                                  step("GlobalExchange", "hand over", {8, 8, 8, 8})},
                                 2);
  CHECK(entries == std::map<std::string, Cycles>{{"compute stage", 300},
                                                 {"idle_ipus stage", 300},
                                                 {"other_sync External Sync", 50},
                                                 {"global_exchange hand over", 8}});
}

TEST_CASE("A wait is charged to the steps since the waiting tile last synchronised") {
  CHECK(entries_of(run_json({"ledger", shared_case("ledger-partial-sync")})) ==
        Entries{{"compute A", 2500},
                {"compute B", 250},
                {"slower_tiles A", 7500},
                {"slower_tiles B", 750},
                {"other_sync Internal Sync", 2}});
}

TEST_CASE("The blame follows a sync across to the tile that was last there") {
  // Tile 1 is last at the end, but lost 800 of its 1,200 cycles waiting for tile 0's A.
  const Entries entries = ledger_of(
      {step("OnTileExecute", "A", {800, 0, 0, 0}), step("Sync", "Internal", {4, 804, 0, 0}),
       step("OnTileExecute", "B", {0, 400, 0, 0}), step("Sync", "Internal", {404, 4, 1208, 1208})});
  CHECK(entries.at("slower_tiles A") == 3 * 800 / 4);
  CHECK(entries.at("slower_tiles B") == 3 * 400 / 4);
}

TEST_CASE("A slow step of other tiles is not blamed for a wait that it did not cause") {
  // Tiles 0 and 1 sync by themselves, while tile 2 is in a far longer step.
  const Entries entries = ledger_of({step("OnTileExecute", "elsewhere", {0, 0, 4000, 4000}),
                                     step("OnTileExecute", "here", {400, 0, 0, 0}),
                                     step("Sync", "Internal", {4, 404, 0, 0})});
  CHECK(entries.at("slower_tiles here") == 100);
  CHECK_FALSE(entries.contains("slower_tiles elsewhere"));
}

TEST_CASE("Each waiting tile blames the steps in which it was itself quicker") {
  // Tile 0 is last. Tile 1 waits 120 for its a, and tile 2 waits 60 for its b.
  const Entries entries = ledger_of({step("OnTileExecute", "a", {120, 0, 210}),
                                     step("OnTileExecute", "b", {150, 150, 0}),
                                     step("Sync", "Internal", {3, 123, 63})});
  CHECK(entries.at("slower_tiles a") == 40);
  CHECK(entries.at("slower_tiles b") == 20);
}

TEST_CASE("An IPU that waits for another idles, in the whole ledger and in its own") {
  const Path folder = shared_case("ledger-two-ipus");
  Entries expected{{"compute even", 7500},
                   {"compute extra", 1000},
                   {"idle_ipus extra", 1000},
                   {"other_sync External Sync", 1},
                   {"global_exchange send", 10}};
  CHECK(entries_of(run_json({"ledger", folder})) == expected);
  expected.erase("compute extra");
  expected["idle_ipus extra"] = 2000;
  CHECK(entries_of(run_json({"ledger", folder, "--ipu", "1"})) == expected);
  expected.erase("idle_ipus extra");
  expected["compute extra"] = 2000;
  CHECK(entries_of(run_json({"ledger", folder, "--ipu", "0"})) == expected);
  CHECK(run_cli({"ledger", folder, "--ipu", "2"}).status == 2);
}

TEST_CASE("Imbalance within an IPU is told apart from its wait for another") {
  // IPU 1's tile 2 waits 200 for tile 3, and then both wait 800 for IPU 0. The order of the steps
  // does not matter.
  const Entries entries = ledger_of({step("OnTileExecute", "long", {1000, 1000, 0, 0}),
                                     step("OnTileExecute", "uneven", {0, 0, 0, 200}),
                                     step("OnTileExecute", "even", {80, 80, 80, 80}),
                                     step("Sync", "External", {4, 4, 1004, 804})},
                                    2);
  CHECK(entries.at("slower_tiles uneven") == 200 / 4);
  CHECK(entries.at("idle_ipus long") == 2 * 800 / 4);
  CHECK_FALSE(entries.contains("idle_ipus even"));
}

TEST_CASE("Tiles that sit out their IPU's wait in an Internal sync idle too") {
  const Entries entries = ledger_of(
      {step("OnTileExecute", "stage", {1000, 1000, 0, 0}),
       step("Sync", "External", {4, 4, 1004, 0}), step("Sync", "Internal", {4, 4, 4, 1008})},
      2);
  CHECK(entries.at("idle_ipus stage") == 500);
  CHECK_FALSE(entries.contains("slower_tiles stage"));
}

TEST_CASE("Tiles that sit out in a SyncAns wait for whatever their IPU waits for") {
  const Entries entries = entries_of(run_json({"ledger", shared_case("tiles-sit-out")}));
  CHECK(entries.at("idle_ipus stage0") == 5000);
  const Json findings = run_json({"insights", shared_case("tiles-sit-out")})["findings"];
  CHECK_THAT(findings.dump(), !Catch::Contains("ledger_other_sync"));
}

TEST_CASE("A tile that sits out waits for each step that its IPU runs meanwhile") {
  // The last tile never comes back, and the others do after b.
  const Entries entries = ledger_of(
      {step("OnTileExecute", "a", {400, 0, 0, 0}), step("Sync", "Internal", {40, 0, 0, 0}),
       step("OnTileExecute", "b", {800, 0, 0, 0}), step("SyncAns", "", {0, 1240, 1240, 0})});
  CHECK(entries == Entries{{"compute a", 100},
                           {"compute b", 200},
                           {"slower_tiles a", 300},
                           {"slower_tiles b", 600},
                           {"other_sync Internal Sync", 10},
                           {"other_sync SyncAns", 30}});
}

TEST_CASE("Transposes are rearrangements, and layers named after them are not") {
  const Json causes = run_json({"ledger", shared_case("transposes")})["causes"];
  CHECK(causes["rearrangement"] == 400);
  CHECK(causes["compute"] == 1000);
}

TEST_CASE("An IPU's idling is passed on along a chain of IPUs") {
  // IPU 2 waits for IPU 1, which waited for IPU 0.
  const Entries entries = ledger_of(
      {step("OnTileExecute", "first", {900, 0, 0}), step("Sync", "External", {3, 903, 0}),
       step("OnTileExecute", "second", {0, 300, 0}), step("Sync", "External", {0, 3, 1206})},
      3);
  // IPUs 1 and 2 wait for the first. IPU 2 waits for the second, as does IPU 0 after its last step.
  CHECK(entries.at("idle_ipus first") == Approx(2 * 900 / 3).margin(3));
  CHECK(entries.at("idle_ipus second") == Approx(2 * 300 / 3).margin(3));
}

TEST_CASE("IPUs that sync apart in one step do not wait for each other") {
  const Entries entries =
      ledger_of({step("OnTileExecute", "work", {100, 300}), step("Sync", "External", {600, 600}),
                 step("OnTileExecute", "rest", {300, 100})},
                2);
  CHECK(entries ==
        Entries{{"compute work", 200}, {"compute rest", 200}, {"other_sync External Sync", 600}});
}

TEST_CASE("The tile picture from checkpoints equals a replay from the start") {
  const Path file = corpus("poplar-json/cluster-260/execution.json");
  const Json steps = parse_json(read_file(file))["simulation"]["steps"];
  const auto report = open_poplar(file);
  const auto timeline = timeline_of(*report);
  const auto checkpoints = tile_checkpoints_of(*report);
  const TileId tile{GENERATE(0U, 700U)};
  std::vector<Cycles> ends;
  for (const Json& one : steps)
    ends.push_back((ends.empty() ? 0 : ends.back()) + expand(one["tileCyclesRLE"]).at(tile.value));
  for (Cycles cycle = 0; cycle < ends.back(); cycle += 997) {
    const auto expected =
        static_cast<std::uint32_t>(std::ranges::upper_bound(ends, cycle) - ends.begin());
    REQUIRE(step_at(*timeline, *checkpoints, tile, cycle) == ExecutedId{expected});
    const std::vector edges{static_cast<double>(cycle), static_cast<double>(cycle + 1)};
    REQUIRE(
        picture_tiles(*timeline, *checkpoints, {{tile, {tile.value + 1}}, 1, edges}, Effort::Quick)
            .cells.at(0) == static_cast<std::uint8_t>(timeline->trace->steps[expected].kind));
  }
  CHECK_FALSE(step_at(*timeline, *checkpoints, tile, ends.back()));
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
  const auto report = open_poplar(scratch.path());
  const auto timeline = timeline_of(*report);
  const auto checkpoints = tile_checkpoints_of(*report);
  TilePictureQuery query{{{0}, {2000}}, 10, {}};
  for (int edge = 0; edge <= 1000; ++edge) query.edges.push_back(edge * 20);
  CHECK(picture_tiles(*timeline, *checkpoints, query, Effort::Quick).thinned);
  const TilePicture picture = picture_tiles(*timeline, *checkpoints, query, Effort::Complete);
  CHECK_FALSE(picture.thinned);
  for (std::size_t row = 0; row < 10; ++row)
    CHECK(static_cast<StepKind>(picture.cells.at((row * 1000) + 500)) ==
          (row == 6 ? StepKind::Compute : StepKind::InternalSync));
}

TEST_CASE("The activity of a real trace sums to the cycles that its tiles worked") {
  const Path folder = corpus("poplar-json/cluster-260");
  const auto timeline = timeline_of(*open_poplar(folder), {});
  const Json file = parse_json(read_file(folder / "execution.json"));
  double exchange_cycles = 0;
  for (const Json& step : file.at("simulation").at("steps")) {
    if (step.at("type") == "DoExchange")
      exchange_cycles += step.at("cycles").get<double>() * step.at("tileBalance").get<double>();
  }
  const Cycles cycles = file.at("simulation").at("cycles");
  const Activity activity = activity_of(*timeline, {{0, cycles}, 100, false});
  double share = 0;
  for (const auto& stretch : activity.shares)
    share += stretch.at(static_cast<std::size_t>(StepKind::Exchange)) / 100;
  CHECK(share * static_cast<double>(cycles) == Approx(exchange_cycles).epsilon(0.01));
}

TEST_CASE("A ledger that lists only its largest entries has the totals of all") {
  const Scratch scratch;
  const Json steps{step("OnTileExecute", "small", {1, 1}), step("OnTileExecute", "large", {30, 30}),
                   step("DoExchange", "send", {4, 4}), step("OnTileExecute", "middle", {20, 20})};
  write_file(scratch / "execution.json",
             Json{{"simulation", {{"steps", steps}}}, {"target", {{"numIPUs", 1}}}}.dump());
  const auto report = open_poplar(scratch.path());
  const Ledger ledger =
      make_ledger(*report->trace(), *charges_of(*report), {.most_of_each_cause = 2});
  std::vector<std::string> names;
  std::ranges::transform(ledger.entries, std::back_inserter(names), &Ledger::Entry::name);
  CHECK(names == std::vector<std::string>{"large", "middle", "send"});
  CHECK(ledger.cycles == 55);
  CHECK(ledger.by_cause.at(static_cast<std::size_t>(Cause::Compute)) == 51);
}

TEST_CASE("The ledger of all steps is made once, and does not stand in for that of some") {
  const Scratch scratch;
  const Json steps{step("OnTileExecute", "first", {1, 1}),
                   step("OnTileExecute", "second", {30, 30})};
  write_file(scratch / "execution.json",
             Json{{"simulation", {{"steps", steps}}}, {"target", {{"numIPUs", 1}}}}.dump());
  const auto report = open_poplar(scratch.path());
  const auto of_steps = [&](std::optional<std::vector<ExecutedId>> ids) {
    return ledger_of(*report, std::nullopt, {std::move(ids)}, {});
  };
  const auto whole = of_steps(std::nullopt);
  CHECK(whole->cycles == 31);
  CHECK(of_steps(report->trace()->step_ids()) == whole);
  CHECK(of_steps(std::vector{ExecutedId{1}})->cycles == 30);
}

}  // namespace tilescope::test
