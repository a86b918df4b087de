// A run's arithmetic: what the profile stores about each step and run, against its cycles by tile.

#include <algorithm>
#include <cmath>
#include <set>

#include "core/ranges.hpp"
#include "formats/profile/execution/compute_set_cycles.hpp"
#include "formats/profile/execution/execution.hpp"
#include "formats/profile/execution/steps.hpp"
#include "formats/profile/programs.hpp"
#include "formats/profile/relations/checker.hpp"

namespace tilescope::formats::profile {
namespace {

/// Real JSON traces keep six digits of a balance.
bool nearly_equal(double stored, double computed) {
  return std::abs(stored - computed) <= 1e-5 * std::max(stored, computed);
}

/// What the steps of one run add up to.
struct RunSums {
  Cycles from = 0;
  Cycles to = 0;
  /// Over tiles, indexed by StepKind.
  std::array<Cycles, step_kind_count> tile_cycles{};

  [[nodiscard]] Cycles of(StepKind kind) const {
    return tile_cycles.at(static_cast<std::size_t>(kind));
  }
};

struct StepTallies {
  Tally cycles;
  Tally active_tiles;
  Tally balances;
  Tally times;
};

/// Goes through the trace beside the rows that it was read from.
class StepChecker {
 public:
  StepChecker(Reader& reader, const Trace& trace, const StepTallies& tallies)
      : reader_(reader),
        trace_(trace),
        tallies_(tallies),
        clocks_(trace.tiles()),
        origins_(trace.ipus) {}

  /// Returns the sums of each of the trace's runs.
  std::vector<RunSums> run() {
    std::vector<RunSums> sums;
    Query step_ids = reader_.select("steps", {"id"}, "ORDER BY id");
    Query row =
        reader_.select("steps_by_ipu", slice_columns(), "WHERE ipu >= 0 ORDER BY step_id, ipu");
    bool has_row = row.next();
    // Slices come in the order of the rows, so none needs a search.
    const auto go_to_row = [&](std::pair<std::int64_t, std::int64_t> step_and_ipu) {
      for (; has_row; has_row = row.next()) {
        const std::pair key(row.any_integer(StepIdColumn), row.any_integer(IpuColumn));
        if (key >= step_and_ipu) return key == step_and_ipu;
      }
      return false;
    };
    for (const Trace::Run& run : trace_.runs) {
      const Cycles start = sums.empty() ? 0 : sums.back().to;
      RunSums& sum = sums.emplace_back(RunSums{start, start});
      origins_.start_run(run);
      for (ExecutedId id = run.first; id < run.end && step_ids.next(); ++id.value) {
        if (id.value % 4096 == 0)
          reader_.progress().report("Checking the run", id.value, trace_.steps.size());
        const std::int64_t step = step_ids.any_integer(0);
        for (const Trace::Slice& slice : trace_.slices_of(id)) {
          if (!go_to_row({step, slice.ipu.value})) continue;
          sum.to = std::max(sum.to, check_slice(row, step, slice));
          sum.tile_cycles.at(static_cast<std::size_t>(trace_.steps[id.value].kind)) +=
              trace_.lists[slice.cycles].header().sum;
        }
      }
    }
    return sums;
  }

 private:
  /// Returns when the slice ends.
  Cycles check_slice(const Query& row, std::int64_t step, const Trace::Slice& slice) {
    const CycleList list = trace_.lists[slice.cycles];
    const CycleList::Header& header = list.header();
    if (list.has_tiles()) {
      tallies_.cycles.guard([&] {
        expect(tallies_.cycles, step, slice.ipu, "cycles", row.integer(CyclesColumn),
               header.largest);
      });
      tallies_.active_tiles.guard([&] {
        expect(tallies_.active_tiles, step, slice.ipu, "active_tiles",
               row.integer(ActiveTilesColumn), header.active_tiles);
      });
    }
    tallies_.balances.guard([&] { check_balances(row, step, slice.ipu, list); });
    if (!trace_.has_tile_cycles())
      return trace_.stored_times[static_cast<std::size_t>(&slice - trace_.slices.data())]
          .latest_end;

    const std::span<Cycles> clocks = std::span(clocks_).subspan(
        std::size_t{slice.ipu.value} * trace_.tiles_per_ipu, trace_.tiles_per_ipu);
    const Cycles base = row.integer(BaseColumn, 0, latest_stored_cycle);
    if (origins_.is_undecided(slice.ipu))
      origins_.decide(slice.ipu, base, std::ranges::min(clocks));
    const CycleList::StartsAndEnds passage = list.advance(clocks);
    if (header.active_tiles == 0) return 0;
    tallies_.times.guard([&] {
      const auto stored = [&](SliceColumn column) {
        return base - origins_.shift(slice.ipu) + row.integer(column, 0, latest_stored_cycle);
      };
      expect(tallies_.times, step, slice.ipu, "start", stored(FromMinColumn),
             passage.earliest_start);
      expect(tallies_.times, step, slice.ipu, "end", stored(ToMaxColumn), passage.latest_end);
    });
    return passage.latest_end;
  }

  void check_balances(const Query& row, std::int64_t step, IpuId ipu, const CycleList& list) const {
    const CycleList::Header& header = list.header();
    if (header.largest == 0) return;
    const double balance = row.fraction(BalanceColumn);
    const double active_balance = row.fraction(ActiveBalanceColumn);
    const double tiles = trace_.tiles_per_ipu;
    // How many tiles the step would fill, if each took as long as the slowest. Without a list, the
    // two balances can still be held against each other.
    double full_tiles = active_balance * header.active_tiles;
    if (list.has_tiles()) full_tiles = ratio(header.sum, header.largest);
    const auto expect_balance = [&](const char* column, double stored, double computed) {
      tallies_.balances.expect(nearly_equal(stored, computed),
                               "step {} on IPU {}: stored {} {:.6g}, computed {:.6g}", step,
                               ipu.value, column, stored, computed);
    };
    expect_balance("tile_balance", balance, full_tiles / tiles);
    if (list.has_tiles())
      expect_balance("active_tile_balance", active_balance, full_tiles / header.active_tiles);
  }

  static void expect(const Tally& tally, std::int64_t step, IpuId ipu, const char* figure,
                     std::int64_t stored, std::int64_t computed) {
    tally.expect(stored == computed, "step {} on IPU {}: stored {} {}, computed {}", step,
                 ipu.value, figure, stored, computed);
  }

  Reader& reader_;
  const Trace& trace_;
  const StepTallies& tallies_;
  std::vector<Cycles> clocks_;
  RunOrigins origins_;
};

void check_step_counts(Reader& reader, const Trace& trace, const std::vector<StoredRun>& runs,
                       const Tally& tally) {
  trace.require_steps();
  const std::int64_t rows = reader.count_rows("steps");
  if (!runs.empty()) {
    tally.expect(runs.back().run.end.value == rows, "the runs have {} steps, and the table {}",
                 runs.back().run.end.value, rows);
  }
  tally.expect(std::ssize(trace.steps) == rows, "{} of the {} steps are whole", trace.steps.size(),
               rows);
  for (Query row = reader.select("steps", {"id", "type?"},
                                 "WHERE id NOT IN (SELECT step_id FROM steps_by_ipu)");
       row.next();) {
    tally.expect(!kind_of_step(row.view(1), {}), "step {} has no cycles", row.any_integer(0));
  }
}

/// The sums of the run with that id, or with none, of all runs.
RunSums sums_of(std::optional<std::int64_t> run_id, const std::vector<StoredRun>& runs,
                const Trace& trace, const std::vector<RunSums>& sums) {
  if (run_id) {
    const auto stored = std::ranges::lower_bound(runs, *run_id, {}, &StoredRun::id);
    if (stored == runs.end() || stored->id != *run_id || stored->run.first == stored->run.end)
      return {};
    const auto run =
        std::ranges::lower_bound(trace.runs, stored->run.first, {}, &Trace::Run::first);
    if (run == trace.runs.end()) return {};
    return sums[static_cast<std::size_t>(run - trace.runs.begin())];
  }
  RunSums all{0, trace.cycles};
  for (const RunSums& sum : sums)
    std::ranges::transform(all.tile_cycles, sum.tile_cycles, all.tile_cycles.begin(), std::plus());
  return all;
}

void check_totals(const StoredTotals& stored, const RunSums& sums, const Trace& trace,
                  const Tally& tally) {
  const std::string run = stored.run_id ? fmt::format("run {}", *stored.run_id) : "all runs";
  // Without lists, the sums come from rounded balances.
  const auto agree = [&](Cycles a, Cycles b) {
    return a == b || (!trace.has_tile_cycles() &&
                      nearly_equal(static_cast<double>(a), static_cast<double>(b)));
  };
  const auto expect = [&](const char* figure, Cycles stored_cycles, Cycles computed) {
    tally.expect(agree(stored_cycles, computed), "{}: stored {} {}, computed {}", run, figure,
                 stored_cycles, computed);
  };
  expect("cycles", stored.cycles, sums.to - sums.from);
  expect("compute", stored.compute, sums.of(StepKind::Compute));
  expect("internal exchange", stored.exchange, sums.of(StepKind::Exchange));
  expect("exchange between IPUs", stored.global_exchange, sums.of(StepKind::GlobalExchange));
  expect("stream copy", stored.stream_copy, sums.of(StepKind::StreamCopy));
  // JSON traces of version 1.5 count a tile's idle time after its last step as sync; 1.1 does not.
  Cycles with_idling = (sums.to - sums.from) * trace.profiled_ipus() * trace.tiles_per_ipu;
  for (std::size_t kind = 0; kind < step_kind_count; ++kind) {
    if (!is_sync(static_cast<StepKind>(kind))) with_idling -= sums.tile_cycles.at(kind);
  }
  expect("sync", stored.sync,
         agree(stored.sync, with_idling)
             ? with_idling
             : sums.of(StepKind::InternalSync) + sums.of(StepKind::ExternalSync));
}

void check_counters(const Trace& trace, const std::vector<RunSums>& sums, const Tally& tally) {
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const Trace::Run& run = trace.runs[index];
    if (run.start_cycles.empty() || run.start_cycles.size() != run.end_cycles.size()) continue;
    Cycles longest = 0;
    for (std::size_t ipu = 0; ipu < run.start_cycles.size(); ++ipu)
      longest = std::max(longest, run.end_cycles[ipu] - run.start_cycles[ipu]);
    const Cycles computed = sums[index].to - sums[index].from;
    tally.expect(std::abs(longest - computed) <= computed / 100,
                 "run {}: the counters give {} cycles, and the steps {}", index, longest, computed);
  }
}

void check_compute_sets(Reader& reader, const Programs& programs, const Trace& trace,
                        const Tally& tally) {
  std::map<ComputeSetId, std::set<Cycles>> executions;
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    const Trace::Step& step = trace.steps[id.value];
    if (step.kind != StepKind::Compute || !step.program || !programs[*step.program].compute_set)
      continue;
    Cycles longest = 0;
    for (const Trace::Slice& slice : trace.slices_of(id))
      longest = std::max(longest, trace.lists[slice.cycles].header().largest);
    executions[*programs[*step.program].compute_set].insert(longest);
  }
  ComputeSetCycles measured(reader);
  for (const auto& [compute_set, lengths] : executions) {
    const std::optional<Cycles> stored = measured.slowest(compute_set);
    if (!stored) continue;
    tally.expect(*stored >= *lengths.begin() && *stored <= *lengths.rbegin(),
                 "compute set {}: stored {} cycles, and its steps take {} to {}", compute_set.value,
                 *stored, *lengths.begin(), *lengths.rbegin());
  }
}

}  // namespace

void check_execution(Reader& reader, Checker& checker) {
  const auto programs = Part<Programs>::from([&] { return read_programs(reader); });
  const auto trace = Part<Trace>::from([&] { return read_execution(reader, programs.get()); });
  const auto runs = Part<std::vector<StoredRun>>::from([&] {
    std::vector<std::string> reported_with_the_trace;
    return read_runs(reader, reported_with_the_trace);
  });
  checker.check("run.compilation", "The run is of the compilation that the profile describes",
                [&](const Tally& tally) {
                  if (const std::optional<bool> matches = run_matches_compilation(reader))
                    tally.expect(*matches, "execution_info has another compilation_id");
                });
  checker.check("run.steps", "The runs cover every step, and each step has its cycles",
                [&](const Tally& tally) { check_step_counts(reader, *trace, *runs, tally); });
  const StepTallies tallies{
      checker.declare("run.cycles", "A step's cycles are those of its slowest tile"),
      checker.declare("run.active-tiles", "A step's active tiles are those with any cycles"),
      checker.declare("run.balances", "A step's balances are its mean cycles over the largest"),
      checker.declare("run.times", "A step starts and ends where its tiles' cycles add up to")};
  const auto sums = Part<std::vector<RunSums>>::from([&] {
    trace->require_steps();
    return StepChecker(reader, *trace, tallies).run();
  });
  for (const Tally& tally :
       {tallies.cycles, tallies.active_tiles, tallies.balances, tallies.times}) {
    tally.guard([&] {
      sums.require();
      trace->require_tile_cycles();
    });
  }
  checker.check("run.totals", "The stored totals are the sums over the steps and tiles",
                [&](const Tally& tally) {
                  sums.require();
                  for (const StoredTotals& stored : read_totals(reader))
                    check_totals(stored, sums_of(stored.run_id, *runs, *trace, *sums), *trace,
                                 tally);
                });
  checker.check(
      "run.counters", "From its start to its end, an IPU's counter gives the run's cycles",
      [&](const Tally& tally) { check_counters(*trace, *sums, tally); }, Reliance::Observed);
  checker.check("run.compute-sets", "A compute set's stored cycles are those of one execution",
                [&](const Tally& tally) { check_compute_sets(reader, *programs, *trace, tally); });
}

}  // namespace tilescope::formats::profile
