#include <atomic>
#include <catch2/catch.hpp>
#include <random>

#include "model/summits.hpp"
#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

void require_peaks(const Json& result, const char* key, const Path& folder) {
  const auto stored = query(
      folder,
      "SELECT always_live_bytes + not_always_live_max_bytes FROM memory_by_tile ORDER BY rowid");
  REQUIRE(result["tiles"].size() == stored.size());
  for (std::size_t tile = 0; tile < stored.size(); ++tile)
    REQUIRE(result["tiles"][tile][key] == stored[tile][0]);
}

}  // namespace

TEST_CASE("A what-if predicts every tile's live peak in a report made with the change") {
  const auto [change, bytes, tiles] = GENERATE(table<std::string, std::int64_t, std::uint32_t>(
      {{"--halve", 1'600'000, 4}, {"--remove", 0, 4}, {"--spread", 3'200'000, 300}}));
  const Scratch scratch;
  sample::SampleOptions options{.ipus = 2,
                                .tiles_per_ipu = 300,
                                .layers = 2,
                                .hidden_size = 64,
                                .sequence_length = 32,
                                .batch_size = 2,
                                .planted_bytes = 3'200'000};
  sample::write_sample(options, scratch / "before");
  options.planted_bytes = bytes;
  options.planted_tiles = tiles;
  sample::write_sample(options, scratch / "after");
  const Json result = run_json({"what-if", scratch / "before", change, "cache/*"});
  require_peaks(result, "live_peak", scratch / "before");
  require_peaks(result, "new_live_peak", scratch / "after");
  CHECK(result["can_fit"] == true);
  CHECK(result["variables"] ==
        Json::array({{{"bytes", 3'200'000}, {"new_bytes", bytes}, {"name", "cache/table"}}}));
  CHECK(run_json({"what-if", scratch / "before", "--remove", "tokens"})["can_fit"] == false);

  edit_profile(scratch / "before",
               "UPDATE vars_info SET var_id = var_id + 1000000 WHERE var_id % 3 = 0");
  CHECK(run_json({"what-if", scratch / "before", change, "cache/*"})["tiles"] == result["tiles"]);
}

TEST_CASE("A pass over all tiles gives each tile's variables once") {
  const Path folder = corpus("firehose-qr");
  const auto report = open_poplar(folder);
  std::int64_t kept = 0;
  for (std::int64_t tile = 0; const TilePieces& pieces : report->variable_pieces()->by_tile) {
    pieces.for_each([&](EntryId, Bytes size) { kept += size * tile; });
    ++tile;
  }
  CHECK(kept == query_one(folder, "SELECT sum(size_bytes * tile) FROM vars_info WHERE bitset & 1"));
}

TEST_CASE("A tile's pieces come back as they were added, however far apart and large") {
  std::vector<std::pair<std::uint32_t, Bytes>> added;
  for (const std::uint32_t entry :
       {0U, 262'143U, 0U, 262'144U, 0U, 524'287U, 262'144U, 0xffffffffU}) {
    for (const Bytes size : {Bytes{0}, Bytes{8190}, Bytes{8191}, Bytes{8192}, Bytes{1} << 40})
      added.emplace_back(entry, size);
  }
  TilePieces pieces;
  for (const auto& [entry, size] : added) pieces.add({entry}, size);
  std::vector<std::pair<std::uint32_t, Bytes>> found;
  pieces.for_each([&](EntryId entry, Bytes size) { found.emplace_back(entry.value, size); });
  CHECK(found == added);
}

TEST_CASE("The peak over the summits is the peak over all steps") {
  constexpr std::uint32_t steps = 40;
  std::mt19937 random(GENERATE(range(0U, 200U)));
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  std::vector<StepRange> ranges(below(12));
  for (StepRange& range : ranges) {
    range.from = {below(steps)};
    range.to = {range.from.value + below(steps - range.from.value + 1)};
  }
  Summits summits(steps);
  summits.note(ranges);
  std::vector<Bytes> by_summit(summits.number() + 1);
  std::vector<Bytes> by_step(steps);
  for (const StepRange& range : ranges) {
    const Bytes size = below(100);
    for (StepId step = range.from; step < range.to; ++step.value) by_step[step.value] += size;
    for (auto [summit, end] = summits.within(range); summit < end; ++summit)
      by_summit[summit] += size;
  }
  CHECK(std::ranges::max(by_summit) == std::ranges::max(by_step));
  CHECK(by_summit.size() <= ranges.size() + 1);
}

TEST_CASE("A what-if on the real profile equals a count by SQL") {
  const Path folder = corpus("firehose-qr");
  const Json result = run_json({"what-if", folder, "--remove", "StreamBuffer$", "--regex"});
  require_peaks(result, "live_peak", folder);
  CHECK(result["tiles"][0]["gaps"] == 32'804 - result["tiles"][0]["live_peak"].get<int>());
  CHECK(result["tiles"][0]["new_live_peak"] ==
        query_one(folder,
                  "SELECT max(bytes) FROM (SELECT sum(size_bytes) AS bytes FROM depth_first_steps "
                  "s, (SELECT * FROM vars_info WHERE tile = 0 LIMIT 1000) v JOIN eq_classes c ON "
                  "c.id = equivalence_class "
                  "WHERE bitset & 1 AND name_base_id NOT IN (SELECT id FROM vars_string_table "
                  "WHERE string = 'instrumentationStreamBuffer') "
                  "AND (is_always_live OR EXISTS (SELECT 1 FROM eq_class_step WHERE eq_class_id = "
                  "c.id AND step_id_from <= s.rowid AND s.rowid < step_id_to)) GROUP BY s.rowid)"));
  CHECK(run_json({"what-if", folder, "--halve", "Input Tensor 0 of Set 0#0"})["variables"].size() ==
        1);
  for (const std::vector<std::string>& arguments : {std::vector<std::string>{"what-if", folder},
                                                    {"what-if", folder, "--halve", "nothing"},
                                                    {"what-if", folder, "--halve", "(", "--regex"}})
    CHECK(run_cli(arguments).status == 2);
}

}  // namespace tilescope::test
