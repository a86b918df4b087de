// Seeded random cases, each against the plainest way to get the same answer.

#include <fmt/core.h>

#include <bitset>
#include <catch2/catch.hpp>
#include <numeric>
#include <random>
#include <set>

#include "analysis/liveness/liveness.hpp"
#include "analysis/trace/ledger.hpp"
#include "analysis/trace/trace_pictures.hpp"
#include "formats/profile/blobs.hpp"
#include "formats/profile/relations/overlaps.hpp"
#include "model/tile_clocks.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

using Values = std::vector<std::int64_t>;

class Dice {
 public:
  explicit Dice(int seed) : random_(static_cast<unsigned>(seed)) {}

  std::int64_t below(std::int64_t end) {
    return static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(end));
  }

  /// In runs of some typical length, with zeros among them.
  Values values(std::size_t count, std::int64_t most_bits) {
    const std::int64_t end = std::int64_t{2} << below(most_bits);
    const std::int64_t run = std::int64_t{1} << below(8);
    Values list(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::int64_t fresh = below(4) == 0 ? 0 : below(end);
      list[i] = i > 0 && below(run) > 0 ? list[i - 1] : fresh;
    }
    return list;
  }

  /// As blocks of repeats and of literals, cut anywhere.
  Values blocks_of(const Values& list) {
    Values blocks;
    for (auto at = list.begin(); at != list.end();) {
      const auto end = at + 1 + below(std::min<std::int64_t>(list.end() - at, 40));
      const bool repeats = std::count(at, end, *at) == end - at;
      blocks.push_back((2 * (end - at)) + (repeats ? 0 : 1));
      blocks.insert(blocks.end(), at, repeats ? at + 1 : end);
      at = end;
    }
    return blocks;
  }

 private:
  std::mt19937_64 random_;
};

std::string as_varints(const Values& values) {
  std::string blob;
  for (std::int64_t value : values) {
    std::string digits(1, static_cast<char>(128 + (value % 128)));
    while ((value /= 128) > 0) digits.insert(digits.begin(), static_cast<char>(value % 128));
    blob += digits;
  }
  return blob;
}

struct LoopStep {
  std::string type;
  Values cycles;
};

/// A few bodies that run again and again in any order. Each ends in a sync that the tiles leave
/// with one of `skew_count` skews, as a real IPU's leave with one.
std::vector<LoopStep> looping_steps(Dice& dice, std::size_t tiles, std::int64_t skew_count) {
  constexpr std::array types{"OnTileExecute", "DoExchange", "OnTileExecute", "Sync"};
  std::vector<std::vector<LoopStep>> bodies(5);
  for (std::vector<LoopStep>& body : bodies) {
    // Some start alike.
    if (!bodies.front().empty() && dice.below(2) == 0) body = {bodies.front().front()};
    for (std::int64_t left = 1 + dice.below(4); left > 0; --left)
      body.push_back({types.at(static_cast<std::size_t>(dice.below(4))), dice.values(tiles, 10)});
  }
  std::vector<LoopStep> steps;
  Values clocks(tiles);
  for (int round = 0; round < 200; ++round) {
    for (const LoopStep& step : bodies[static_cast<std::size_t>(dice.below(5))]) {
      steps.push_back(step);
      std::ranges::transform(clocks, step.cycles, clocks.begin(), std::plus());
    }
    const Cycles release = std::ranges::max(clocks) + 5;
    const std::int64_t skew = dice.below(skew_count);
    LoopStep& sync = steps.emplace_back(LoopStep{"Sync", Values(tiles)});
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const Cycles end = release + (tile % 3 == 1 ? skew : 0);
      sync.cycles[tile] = end - std::exchange(clocks[tile], end);
    }
  }
  return steps;
}

}  // namespace

TEST_CASE("Any list survives varints, run lengths and packing") {
  namespace profile = formats::profile;
  Dice dice(GENERATE(range(0, 300)));
  const Values list = dice.values(1 + static_cast<std::size_t>(dice.below(1500)), 39);
  REQUIRE(profile::decode_varints(as_varints(list)) == list);
  const std::string blob = as_varints(dice.blocks_of(list));
  REQUIRE(profile::decode_run_lengths(blob, list.size()) == list);
  const std::int64_t first = dice.below(std::ssize(list));
  REQUIRE(profile::sum_run_lengths(blob, list.size(), static_cast<std::size_t>(first),
                                   list.size()) == std::reduce(list.begin() + first, list.end()));

  CycleLists lists;
  const CycleList packed = lists[lists.add(list)];
  CycleList::Cursor cursor(packed);
  Values clocks = dice.values(list.size(), 30);
  Values by_search;
  Values by_cursor;
  Values ends;
  CycleList::StartsAndEnds expected;
  for (std::size_t tile = 0; tile < list.size(); ++tile) {
    by_search.push_back(packed[tile]);
    by_cursor.push_back(cursor[tile]);
    ends.push_back(clocks[tile] + list[tile]);
    if (list[tile] > 0)
      expected = {std::min(expected.earliest_start, clocks[tile]),
                  std::max(expected.latest_start, clocks[tile]),
                  std::min(expected.earliest_end, ends[tile]),
                  std::max(expected.latest_end, ends[tile])};
  }
  Values totals = clocks;
  packed.add_to(totals);
  std::vector<double> copied(list.size());
  packed.copy_to(copied);
  REQUIRE((totals == ends && copied == std::vector<double>(list.begin(), list.end())));
  const CycleList::StartsAndEnds times = packed.advance(clocks);
  REQUIRE((by_search == list && by_cursor == list && clocks == ends));
  REQUIRE(std::tie(times.earliest_start, times.latest_start, times.earliest_end,
                   times.latest_end) == std::tie(expected.earliest_start, expected.latest_start,
                                                 expected.earliest_end, expected.latest_end));
}

TEST_CASE("For any live ranges, a tile's liveness equals a count at each step") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  Dice dice(GENERATE(range(0, 8)));
  // Ranges that overlap, touch and are empty.
  std::string change = "BEGIN; DELETE FROM eq_class_step;";
  for (const auto& row : query(scratch.path(), "SELECT id FROM eq_classes")) {
    change += fmt::format("UPDATE eq_classes SET is_always_live = {} WHERE id = {};",
                          dice.below(6) == 0, row[0]);
    for (std::int64_t left = dice.below(5); left > 0; --left) {
      const std::int64_t from = dice.below(111);
      change += fmt::format("INSERT INTO eq_class_step VALUES ({}, {}, {});", row[0], from,
                            from + dice.below(112 - from));
    }
  }
  edit_profile(scratch.path(), change + "COMMIT");
  const auto tile = static_cast<std::uint32_t>(dice.below(9));
  Values expected;
  for (const auto& row :
       query(scratch.path(),
             fmt::format(
                 "WITH v AS MATERIALIZED (SELECT * FROM vars_info WHERE tile = {} AND bitset & 1) "
                 "SELECT (SELECT ifnull(sum(size_bytes), 0) FROM v JOIN eq_classes c ON c.id = "
                 "equivalence_class WHERE is_always_live OR EXISTS "
                 "(SELECT 1 FROM eq_class_step WHERE eq_class_id = c.id AND step_id_from <= s.id "
                 "AND s.id < step_id_to)) FROM depth_first_steps s ORDER BY s.id",
                 tile)))
    expected.push_back(row[0]);
  LivenessCurve curve = liveness_curve(*open_poplar(scratch.path()), Scope(TileId{tile}));
  for (Bytes& bytes : curve.not_always_live) bytes += curve.always_live;
  CHECK(curve.not_always_live == expected);
}

TEST_CASE(
    "For any trace, the ledger sums to the latest tile's cycles and each tile's steps are found") {
  Dice dice(GENERATE(range(0, 60)));
  constexpr std::array types{"OnTileExecute", "DoExchange", "GlobalExchange",
                             "StreamCopy",    "Sync",       "Sync"};
  const std::int64_t ipus = 1 + dice.below(3);
  Values clocks(static_cast<std::size_t>(ipus * (1 + dice.below(60))));
  const TileId watched{static_cast<std::uint32_t>(dice.below(std::ssize(clocks)))};
  Values ends;
  Json steps;
  for (std::int64_t left = 1 + dice.below(150); left > 0; --left) {
    const Values cycles = dice.values(clocks.size(), 20);
    std::ranges::transform(clocks, cycles, clocks.begin(), std::plus());
    ends.push_back(clocks[watched.value]);
    steps.push_back({{"type", types.at(static_cast<std::size_t>(dice.below(6)))},
                     {"name", std::to_string(dice.below(9))},
                     {"syncType", dice.below(2) == 0 ? "Internal" : "External"},
                     {"tileCyclesRLE", dice.blocks_of(cycles)}});
  }
  const Scratch scratch;
  write_file(scratch / "execution.json",
             Json{{"simulation", {{"steps", steps}}}, {"target", {{"numIPUs", ipus}}}}.dump());
  const Json ledger = run_json({"ledger", scratch.path()});
  Cycles sum = 0;
  for (const Json& entry : ledger["entries"]) {
    REQUIRE(entry["cycles"] > 0);
    sum += entry["cycles"].get<Cycles>();
  }
  REQUIRE(sum == std::ranges::max(clocks));

  const auto report = open_poplar(scratch.path());
  const auto timeline = timeline_of(*report);
  const auto checkpoints = tile_checkpoints_of(*report);
  for (int probe = 0; probe < 20 && ends.back() > 0; ++probe) {
    const Cycles cycle = dice.below(ends.back());
    REQUIRE(step_at(*timeline, *checkpoints, watched, cycle) ==
            ExecutedId{
                static_cast<std::uint32_t>(std::ranges::upper_bound(ends, cycle) - ends.begin())});
  }
}

TEST_CASE("Variables that share addresses while live are counted as by trying every pair") {
  Dice dice(GENERATE(range(0, 10)));
  constexpr std::uint32_t step_count = 30;
  int tiles_that_hold = 0;
  constexpr int tiles = 200;
  for (int tile = 0; tile < tiles; ++tile) {
    std::vector<Variable> variables(8);
    std::vector<std::bitset<step_count>> live(variables.size());
    std::unordered_map<std::uint32_t, Liveness::Class> classes;
    for (std::uint32_t id = 0; id < variables.size(); ++id) {
      variables[id].eq_class = {id};
      variables[id].offset = dice.below(12);
      variables[id].size = dice.below(6);
      for (std::uint32_t step = 0; step + 3 <= step_count; ++step) {
        if (dice.below(16) > 0) continue;
        const StepId from{step};
        for (std::int64_t left = 1 + dice.below(3); left > 0; --left) live[id].set(step++);
        classes[id].ranges.push_back({from, {step}});
      }
    }
    RelationResult expected;
    for (std::size_t a = 0; a < variables.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (std::max(variables[a].offset, variables[b].offset) >=
            std::min(variables[a].end(), variables[b].end()))
          continue;
        ++expected.cases;
        if ((live[a] & live[b]).any()) ++expected.failures;
      }
    }
    RelationResult result;
    formats::profile::test_overlaps({step_count, classes},
                                    formats::profile::placed_by_offset(variables),
                                    formats::profile::Tally(result));
    REQUIRE(result.cases == expected.cases);
    REQUIRE(result.failures == expected.failures);
    if (expected.failures == 0) ++tiles_that_hold;
  }
  CHECK(tiles_that_hold > 0);
  CHECK(tiles_that_hold < tiles);
}

TEST_CASE("Clocks that remember their moves agree with a sum for each tile") {
  Dice dice(GENERATE(range(0, 10)));
  // 150 skews are more than are remembered.
  const std::int64_t skew_count = GENERATE(1, 3, 150);
  const auto tiles = static_cast<std::size_t>(2 + dice.below(300));
  const std::vector<LoopStep> steps = looping_steps(dice, tiles, skew_count);
  CycleLists lists;
  TileClocks clocks(tiles);
  Values sums(tiles);
  std::set<std::optional<MoveId>> moves;
  for (const LoopStep& step : steps) {
    CycleList::StartsAndEnds expected;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      if (step.cycles[tile] == 0) continue;
      const Cycles start = std::exchange(sums[tile], sums[tile] + step.cycles[tile]);
      expected = {std::min(expected.earliest_start, start), std::max(expected.latest_start, start),
                  std::min(expected.earliest_end, sums[tile]),
                  std::max(expected.latest_end, sums[tile])};
    }
    const CycleList::StartsAndEnds times =
        clocks.advance(lists, lists.add(step.cycles), step.type == "Sync");
    REQUIRE(times.earliest_start == expected.earliest_start);
    REQUIRE(times.latest_start == expected.latest_start);
    REQUIRE(times.earliest_end == expected.earliest_end);
    REQUIRE(times.latest_end == expected.latest_end);
    moves.insert(clocks.move());
    if (dice.below(10) == 0) REQUIRE(std::ranges::equal(clocks.by_tile(lists), sums));
  }
  // Five bodies of at most five steps and a sync.
  if (skew_count == 1) CHECK(moves.size() <= 30);
}

TEST_CASE("A loop's steps are charged as they are when no round is like another") {
  Dice dice(GENERATE(range(0, 10)));
  const auto tiles = static_cast<std::size_t>(2 + dice.below(60));
  const std::vector<LoopStep> steps = looping_steps(dice, tiles, 2);
  // A step that is as long on every tile delays none against another.
  const auto charges_with = [&](const std::function<Cycles(std::size_t)>& even_step_after) {
    Json listed;
    for (std::size_t step = 0; step < steps.size(); ++step) {
      for (const LoopStep& own :
           {steps[step], LoopStep{"OnTileExecute", Values(tiles, even_step_after(step))}}) {
        listed.push_back({{"type", own.type},
                          {"syncType", "Internal"},
                          {"tileCyclesRLE", dice.blocks_of(own.cycles)}});
      }
    }
    const Scratch scratch;
    write_file(scratch / "execution.json",
               Json{{"simulation", {{"steps", listed}}}, {"target", {{"numIPUs", 1}}}}.dump());
    return charges_of(*open_poplar(scratch.path()));
  };
  const auto alike = charges_with([](std::size_t) { return 1; });
  const auto unlike = charges_with([](std::size_t step) { return static_cast<Cycles>(step) + 1; });
  double blamed = 0;
  for (std::size_t step = 0; step < 2 * steps.size(); step += 2) {
    REQUIRE(alike->steps[step].slower_tiles == unlike->steps[step].slower_tiles);
    REQUIRE(alike->steps[step].other_sync == unlike->steps[step].other_sync);
    blamed += alike->steps[step].slower_tiles;
  }
  CHECK(blamed > 0);
}

}  // namespace tilescope::test
