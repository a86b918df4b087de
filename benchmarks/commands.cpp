// The command line and the readers, beside plain tools that do the least that the same job takes.

#include <fmt/core.h>
#include <sqlite3.h>

#include <catch2/catch.hpp>
#include <chrono>
#include <fstream>

#include "analysis/pipeline/split.hpp"
#include "report/index/cache.hpp"
#include "support/made_up_logs.hpp"
#include "support/made_up_models.hpp"
#include "support/measure.hpp"

namespace tilescope::bench {
namespace {

Cost cli(std::vector<std::string> arguments, int runs = 1) {
  arguments.insert(arguments.begin(), program("tilescope-cli"));
  return cost_of(arguments, runs);
}

void loop_over(const Path& folder, const std::string& columns) {
  sqlite3* database = nullptr;
  sqlite3_stmt* statement = nullptr;
  sqlite3_open_v2((folder / "profile.pop").c_str(), &database,
                  SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  REQUIRE(sqlite3_prepare_v2(database, ("SELECT " + columns + " FROM vars_info").c_str(), -1,
                             &statement, nullptr) == SQLITE_OK);
  std::int64_t sum = 0;
  for (const int count = sqlite3_column_count(statement); sqlite3_step(statement) == SQLITE_ROW;) {
    for (int column = 0; column < count; ++column) sum += sqlite3_column_int64(statement, column);
  }
  sqlite3_finalize(statement);
  sqlite3_close(database);
  REQUIRE(sum > 0);
}

void write_log(const Path& folder, std::uint64_t mebibytes) {
  std::vector<test::Record> records;
  records.reserve((mebibytes << 20U) / 16);
  constexpr std::array engines{0U, 2U, 3U, 4U, 5U, 11U, 12U};
  // As in the made-up logs of the corpus, 90 instructions to a layer; and not in order of time.
  for (std::uint64_t i = 0; i < (mebibytes << 20U) / 16; ++i)
    records.push_back(i % 91 == 0 ? test::Record{19, i * 400}
                                  : test::Record{engines.at(i % engines.size()),
                                                 (i * 400) + (i * 7919 % 1500), i * 104'729 % 3000,
                                                 i % 3 == 0});
  test::write_file(folder / "m_core0.bin", test::encode_log(records));
}

void show_scaling(const std::string& name, const Cost& large, const Cost& tenth) {
  show(name + ", large against a tenth", large.seconds, tenth.seconds, "s", Bound::AtMost, 12);
  show("  its peak memory", large.peak_bytes / 1e6, tenth.peak_bytes / 1e6, "MB", Bound::AtMost,
       12);
}

}  // namespace

TEST_CASE("Layers of a full log", "[layers]") {
  const test::Scratch scratch;
  write_log(scratch.path(), 8);
  const double hashing = cost_of({"sha256sum", scratch / "m_core0.bin"}, 9).seconds;
  show("layers, 8 MiB, against sha256sum", cli({"layers", scratch.path(), "-v", "37X"}, 9).seconds,
       hashing, "s", Bound::AtMost, 3);
  show("layers --json, against sha256sum",
       cli({"layers", scratch.path(), "-v", "37X", "--json"}, 9).seconds, hashing, "s",
       Bound::AtMost, 3);
}

TEST_CASE("Planning a split", "[plan]") {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  LayerCosts costs = test::random_model(random, 1000, 1472);
  costs.is_training = true;
  // From loose to too tight.
  for (const Bytes budget : {1'000'000, 3700, 2500, 1500}) {
    costs.budget = budget;
    const auto start = std::chrono::steady_clock::now();
    const SplitPlan plan = plan_split(std::make_shared<const LayerCosts>(costs), 64);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    show(fmt::format("1,000 layers on 64 IPUs, {}, against a second",
                     plan.best ? "some split fits" : "none fits"),
         taken.count(), 1, "s", Bound::AtMost, 1);
  }
}

TEST_CASE("A sweep", "[sweep]") {
  const test::Scratch scratch;
  const auto sweep_of = [&](int count) {
    const Path folder = scratch / std::to_string(count);
    for (int index = 0; index < count; ++index) {
      const Path copy = folder / std::to_string(index);
      std::filesystem::create_directories(folder);
      std::filesystem::copy(report("small"), copy);
    }
    return cli({"sweep", folder, "--json"}, 3);
  };
  const Cost few = sweep_of(4);
  const Cost many = sweep_of(100);
  show("sweep, the peak memory of 100 reports against 4", many.peak_bytes / 1e6,
       few.peak_bytes / 1e6, "MB", Bound::AtMost, 1.5);
  show("  its time", many.seconds, few.seconds, "s", Bound::AtMost, 25);

  const auto sweep_with_keys = [&](int keys) {
    // In a process of its own, since a command's peak of memory starts from this one's.
    cost_in_child([&] {
      for (int index = 0; index < 4; ++index) {
        nlohmann::json app;
        for (int key = 0; key < keys; ++key) app[fmt::format("key{}", key)] = key + index;
        test::write_file(scratch / "4" / std::to_string(index) / "app.json", app.dump());
      }
    });
    return cli({"sweep", scratch / "4", "--json"}, 3);
  };
  const Cost fewer_keys = sweep_with_keys(10'000);
  show_scaling("sweep, 100,000 keys that differ", sweep_with_keys(100'000), fewer_keys);
}

TEST_CASE("Start to the Memory view", "[start]") {
  const test::Scratch scratch;
  const auto start = [&](const char* size) {
    return cost_of({program("tilescope"), report(size), "--view", "memory", "--export",
                    scratch / "out.png"},
                   5)
        .seconds;
  };
  show("Start to the painted Memory view, large against small", start("large"), start("small"), "s",
       Bound::AtMost, 2);
  show("  of the wide report, against a second", start("wide"), 1, "s", Bound::AtMost, 1);
}

TEST_CASE("One tile", "[tile]") {
  const double plain = cost_of({"sqlite3", "-readonly", report("large") / "profile.pop",
                                "SELECT * FROM vars_info WHERE tile = 3000"},
                               2)
                           .seconds;
  show("One tile's variables (command), against sqlite3",
       cli({"variables", report("large"), "--tile", "3000", "--no-source"}, 5).seconds, plain, "s",
       Bound::AtMost, 0.01);
  const auto opened = test::open_poplar(report("large"));
  opened->tile_variables({0}).require();
  show("One tile's variables (report open), against sqlite3",
       seconds_of([&] { opened->tile_variables({3000}).require(); }), plain, "s", Bound::AtMost,
       0.01);
}

TEST_CASE("A pass over all variables", "[pass]") {
  const Path large = report("large");
  const std::string columns = "tile, bitset, size_bytes, equivalence_class, name_base_id, ";
  const auto opened = test::open_poplar(large);
  const double summing =
      seconds_of([&] { loop_over(large, columns + "category, unlowered_var_id"); });
  show("The pass behind operations, against a bare loop",
       seconds_of([&] { opened->variable_totals().require(); }), summing, "s", Bound::AtMost, 0.75);
  show("what-if (whole command), against a bare loop",
       cli({"what-if", large, "--halve", "*.weight"}).seconds,
       seconds_of([&] { loop_over(large, columns + "alignment"); }), "s", Bound::AtMost, 0.75);
}

TEST_CASE("All variables as arrays in Python", "[python]") {
  const Path large = report("large");
  const auto in_python = [&](const std::string& call) {
    return cost_of({"/usr/bin/env", "PYTHONPATH=" + program("../python"), "/usr/bin/python3",
                    "-Wignore", "-c", "import sys, tilescope; tilescope.open(sys.argv[1])" + call,
                    large},
                   3)
        .seconds;
  };
  const auto in_library = [&](const std::function<void(const PoplarReport&)>& pass) {
    const auto once = [&] {
      clear_cache();
      return cost_in_child([&] { pass(*test::open_poplar(large)); }).seconds;
    };
    return std::min({once(), once(), once()});
  };
  const double python = in_python(".variables()") - in_python("");
  show("All variables in Python, against the same arrays in C++", python,
       in_library([](const PoplarReport& opened) { std::ignore = opened.variable_columns(); }), "s",
       Bound::AtMost, 1.25);
  show("All variables in Python, against the pass behind operations", python,
       in_library([](const PoplarReport& opened) { opened.variable_totals().require(); }), "s",
       Bound::AtMost, 1.25);
}

TEST_CASE("Indexing debug.cbor", "[cbor]") {
  const test::Scratch scratch;
  std::filesystem::create_symlink(report("large") / "debug.cbor", scratch / "debug.cbor");
  const Cost ours = cli({"summary", scratch / "debug.cbor"});
  const Cost plain = cost_in_child([&] {
    const std::string bytes = test::read_file(scratch / "debug.cbor");
    ::_exit(test::Json::from_cbor(bytes).empty() ? 1 : 0);
  });
  show("Indexing debug.cbor, against from_cbor", ours.seconds, plain.seconds, "s", Bound::AtMost,
       0.2);
  show("  its peak memory", ours.peak_bytes / 1e6, plain.peak_bytes / 1e6, "MB", Bound::AtMost,
       0.1);
}

TEST_CASE("Every step as JSON", "[output]") {
  const Cost json = cli({"trace", report("large"), "--json"}, 2);
  const Cost csv = cli({"trace", report("large"), "--csv"}, 2);
  show("trace --json, against --csv", json.seconds, csv.seconds, "s", Bound::AtMost, 1.25);
  show("  its peak memory", json.peak_bytes / 1e6, csv.peak_bytes / 1e6, "MB", Bound::AtMost, 1.25);
}

TEST_CASE("Ten times the input", "[scaling]") {
  const test::Scratch scratch;
  const std::string saved = scratch / "baseline.json";
  const std::vector<std::vector<std::string>> commands{{"summary"},
                                                       {"memory"},
                                                       {"variables", "--tile", "3000"},
                                                       {"liveness"},
                                                       {"programs"},
                                                       {"operations"},
                                                       {"source"},
                                                       {"trace"},
                                                       {"ledger"},
                                                       {"insights"},
                                                       {"what-if", "--spread", "*.weight"},
                                                       {"html", "-o", scratch / "out.html"},
                                                       {"diff", "SELF"},
                                                       {"check", "--against", "SELF"},
                                                       {"plan"},
                                                       {"sweep"},
                                                       {"doctor"},
                                                       {"baseline", "-o", saved}};
  for (const std::vector<std::string>& command : commands) {
    const auto on = [&](const char* size) {
      std::vector<std::string> arguments = command;
      std::ranges::replace(arguments, std::string("SELF"), report(size).string());
      arguments.insert(arguments.begin() + 1, report(size));
      return cli(arguments);
    };
    // By turns, since the machine's speed drifts. The turn with the middle ratio counts.
    std::array<std::pair<Cost, Cost>, 3> turns;
    for (auto& turn : turns) turn = {on("large"), on("tenth")};
    std::ranges::sort(turns, {},
                      [](const auto& turn) { return turn.first.seconds / turn.second.seconds; });
    show_scaling(command.front(), turns[1].first, turns[1].second);
  }
  const auto layers = [&](std::uint64_t mebibytes) {
    // In a process of its own, since a command's peak of memory starts from this one's.
    cost_in_child([&] { write_log(scratch / "log", mebibytes); });
    return cli({"layers", scratch / "log", "-v", "37X"}, 3);
  };
  const Cost tenth_of_log = layers(8);
  show_scaling("layers", layers(80), tenth_of_log);
  show("The large report's baseline, against 200 KB",
       static_cast<double>(std::filesystem::file_size(saved)) / 1e3, 200, "KB", Bound::AtMost, 1);
}

}  // namespace tilescope::bench
