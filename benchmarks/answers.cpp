// The answers that need a whole pass over the large report, beside the time to hash its files.

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "analysis/what_if/what_if.hpp"
#include "core/ranges.hpp"
#include "report/index/cache.hpp"
#include "support/measure.hpp"

namespace tilescope::bench {
namespace {

struct TimedAnswer {
  std::vector<std::string> arguments;
  /// As a multiple of the time to hash. 0 where there is no target.
  double first_target = 0;
};

void show_time(const std::string& what, double seconds, double hashing, double target) {
  if (target > 0) {
    show(what, seconds, hashing, "s", Bound::AtMost, target);
  } else {
    fmt::print("{:62} {:9.4g} vs {:9.4g} s    ratio {:.3g}\n", what, seconds, hashing,
               seconds / hashing);
  }
}

}  // namespace

TEST_CASE("Answers, the first time and again", "[answers]") {
  const Path large = report("large");
  // Under another path the same files are another report, with an index of its own.
  const Path other = report("large-again");
  std::filesystem::create_directories(other);
  std::vector<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(large)) {
    std::filesystem::remove(other / file.path().filename());
    std::filesystem::create_hard_link(file, other / file.path().filename());
    files.push_back(file.path());
  }
  const auto seconds_through = [&files](const char* tool) {
    std::vector<std::string> command{tool};
    append(command, files);
    return cost_of(command).seconds;
  };
  seconds_through("cat");
  show_time("cat, against sha256sum", seconds_through("cat"), seconds_through("sha256sum"), 0);
  const double report_mb = static_cast<double>(report_bytes(large)) / 1e6;
  const std::vector<TimedAnswer> answers{{{"variables", "--tile", "3000"}, 0.1},
                                         {{"ledger"}, 0.2},
                                         {{"operations"}, 0.3},
                                         {{"insights"}, 0.4},
                                         {{"plan"}, 0.4},
                                         {{"doctor"}, 1},
                                         {{"liveness"}, 0.4},
                                         {{"what-if", "--halve", "*.weight"}, 0.4},
                                         {{"diff", other}, 2},
                                         {{"check", "--against", other}},
                                         {{"sweep", other}},
                                         {{"trace"}},
                                         {{"source"}},
                                         {{"baseline", "-o", "-"}},
                                         {{"html", "-o", "-"}}};
  for (const TimedAnswer& answer : answers) {
    std::vector<std::string> command = answer.arguments;
    const std::string name = command.front();
    command.insert(command.begin() + 1, large);
    command.insert(command.begin(), program("tilescope-cli"));
    // By turns, since the machine's speed drifts. The best of each counts.
    double hashing = std::numeric_limits<double>::max();
    Cost first{hashing};
    for (int turn = 0; turn < (answer.first_target > 0 ? 2 : 1); ++turn) {
      hashing = std::min(hashing, seconds_through("sha256sum"));
      first = std::ranges::min(first, cost_of(command, 1), {}, &Cost::seconds);
    }
    show_time(name + ", against sha256sum", first.seconds, hashing, answer.first_target);
    // It reads the report itself every time.
    if (name != "doctor")
      show_time("  again", cost_of(command, 3, Index::Kept).seconds, hashing, 0.04);
    show("  its peak memory, against the report", first.peak_bytes / 1e6, report_mb, "MB",
         Bound::AtMost, 0.25);
  }
  cost_of({program("tilescope-cli"), "baseline", large, "-o", "-"}, 1, Index::Kept);
  show("The index after html and baseline, against the report",
       static_cast<double>(cache_bytes()) / 1e6, report_mb, "MB", Bound::AtMost, 0.2);
  std::filesystem::remove_all(other);
}

TEST_CASE("What the first screen and one tile read, with nothing cached", "[cold]") {
  const test::Scratch scratch;
  const std::string cli = program("tilescope-cli");
  const double calls_to_start = cost_of({cli, "--version"}).read_calls;
  for (const char* size : {"large", "wide"}) {
    const Path folder = report(size);
    const auto show_bytes = [&](const char* what, const std::vector<std::string>& command) {
      // So that the program itself is in the page cache.
      cost_of(command);
      drop_from_cache(folder);
      const Cost cost = cost_of(command);
      show(fmt::format("{}, of the {} report", what, size), cost.fetched_bytes / 1e6,
           static_cast<double>(report_bytes(folder)) / 1e6, "MB", Bound::AtMost, 0.01);
      return cost;
    };
    const auto show_reads = [&](const char* what, const std::vector<std::string>& command) {
      const Cost cost = show_bytes(what, command);
      fmt::print("  in {} reads and {:.2f} s\n", cost.read_calls - calls_to_start, cost.seconds);
    };
    // The window's count of reads would include its fonts and plugins.
    show_bytes("The window, up to the Memory view",
               {program("tilescope"), folder, "--view", "memory", "--export", scratch / "out.png"});
    show_reads("memory", {cli, "memory", folder});
    show_reads("The first findings", {cli, "insights", folder, "--quick"});
    show_reads("One tile", {cli, "variables", folder, "--tile", "3000", "--no-source"});
  }
}

TEST_CASE("One tile's or one program's table, once the report is indexed", "[tables]") {
  const std::vector<std::vector<std::string>> tables{
      {"live", "--tile", "3000"},         {"breakdown", "--tile", "3000"},
      {"vertices", "--tile", "3000"},     {"compute-sets", "--tile", "3000"},
      {"vertex-types", "--tile", "3000"}, {"exchanges", "--tile", "3000"},
      {"programs", "--program", "5000"},  {"vertices", "--program", "5000"},
      {"exchanges", "--program", "5000"}, {"trace", "--step", "5000"}};
  for (const std::vector<std::string>& table : tables) {
    const std::vector<std::string> command{
        program("tilescope-cli"), table[0], report("large"), table[1], table[2], "--csv"};
    cost_of(command, 1, Index::Kept);
    show(table[0] + " " + table[1], cost_of(command, 3, Index::Kept).seconds, 1, "s", Bound::AtMost,
         1);
  }
}

TEST_CASE("A what-if with the report open", "[what-if]") {
  const auto opened = test::open_poplar(report("large"));
  const auto time_of = [&](const Change& change) {
    return seconds_of([&] { std::ignore = what_if(*opened, {change}); });
  };
  const double first = time_of({Change::Action::Halve, "*.weight"});
  const auto show_next = [&](const char* what, const Change& change) {
    show(fmt::format("Then {}, against the first what-if", what), time_of(change), first, "s",
         Bound::AtMost, 0.1);
  };
  show_next("removing one tensor", {Change::Action::Remove, "embedding/words.weight"});
  show_next("spreading every weight", {Change::Action::Spread, "*.weight"});
  show_next("halving every variable", {Change::Action::Halve, "*"});
  // It needs the variables' roles, and so its first pass includes debug.cbor.
  clear_cache();
  const auto other = test::open_poplar(report("large"));
  const auto scale_by = [&](double scale) {
    return seconds_of([&] {
      std::ignore = what_if(*other, {{.action = Change::Action::ScaleMicroBatch, .scale = scale}});
    });
  };
  const double first_scale = scale_by(0.5);
  show("A second scale of the micro batch, against the first", scale_by(0.25), first_scale, "s",
       Bound::AtMost, 0.1);
}

}  // namespace tilescope::bench
