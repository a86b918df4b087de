// How good the predictions are, with the generator as the compiler. It maps every tensor afresh for
// each of the settings.

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <fstream>

#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "support/measure.hpp"
#include "support/tuned_programs.hpp"

namespace tilescope::bench {
namespace {

using test::Compiled;
using test::Json;
using test::run_json;

/// The sizes of the errors were chosen on shapes below 5000. TILESCOPE_BENCH_FIRST_SHAPE gives
/// others.
std::uint64_t first_shape() {
  const char* given = std::getenv("TILESCOPE_BENCH_FIRST_SHAPE");
  return given != nullptr ? std::stoull(given) : 5000;
}

std::vector<std::vector<std::uint32_t>> all_splits(std::uint32_t layers, std::uint32_t ipus) {
  if (ipus == 1) return {{layers}};
  std::vector<std::vector<std::uint32_t>> splits;
  for (std::uint32_t last = 1; last + ipus - 1 <= layers; ++last) {
    for (std::vector<std::uint32_t>& split : all_splits(layers - last, ipus - 1)) {
      split.push_back(last);
      splits.push_back(std::move(split));
    }
  }
  return splits;
}

/// All that `compiler_command` can ask for with the samples of today's step, and that the framework
/// runs.
std::vector<TuningSettings> all_settings(const sample::SampleOptions& program) {
  const std::int64_t samples = program.batch_size * program.accumulation_steps;
  const std::uint32_t most_recomputed = program.layers - (program.ipus > 1 ? 1 : 0);
  std::vector<TuningSettings> all;
  for (std::int64_t size = 1; samples / size >= (2 * program.ipus) - 1; ++size) {
    for (std::uint32_t recomputed = 0; samples % size == 0 && recomputed <= most_recomputed;
         ++recomputed) {
      const bool stages = program.ipus > 1;
      for (const std::vector<std::uint32_t>& split : all_splits(program.layers, program.ipus)) {
        for (const bool offloads : {false, true}) {
          all.push_back({size, samples / size, recomputed, stages, offloads, split});
          if (stages && recomputed == 0)
            all.push_back({size, samples / size, 0, false, offloads, split});
        }
      }
    }
  }
  return all;
}

struct Exhaustive {
  double best_samples_per_second = 0;
  double share_that_fits = 0;
};

/// It takes many seconds, so its result is kept with the other reports.
Exhaustive search_exhaustively(const sample::SampleOptions& program) {
  const Path kept = report("shapes") / std::to_string(program.seed);
  Exhaustive found;
  if (std::ifstream(kept) >> found.best_samples_per_second >> found.share_that_fits) return found;
  const std::vector<TuningSettings> all = all_settings(program);
  std::vector<Compiled> compiled(all.size());
  for_each_in_parallel(all.size(), {}, {}, [&](std::size_t, std::size_t index) {
    const test::Scratch scratch;
    compiled[index] = test::compile(test::with_settings(program, all[index]), scratch / "report");
  });
  found = {std::ranges::max(each_of(compiled, &Compiled::samples_per_second)),
           ratio(std::ranges::count_if(compiled, &Compiled::fits), std::ssize(all))};
  test::write_file(kept,
                   fmt::format("{} {}\n", found.best_samples_per_second, found.share_that_fits));
  return found;
}

/// How often something holds.
class Share {
 public:
  void count(bool holds) {
    holding_ += holds ? 1 : 0;
    ++all_;
  }

  /// For `key` of `json`, with its `_low` and its `_high`.
  void count_range(const Json& json, const std::string& key, double real) {
    if (!json[key].is_null()) count(test::is_in_range(json, key, real));
  }

  void print(const std::string& what) const {
    show(what, holding_, all_, "cases", Bound::AtLeast, 0.9);
  }

 private:
  double holding_ = 0;
  double all_ = 0;
};

}  // namespace

TEST_CASE("Tuning against an exhaustive search", "[tune]") {
  constexpr std::uint64_t programs = 40;
  std::map<std::string, Share> shares;
  for (std::uint64_t shape = first_shape(); shape < first_shape() + programs; ++shape) {
    const sample::SampleOptions program = test::program_of_shape(shape);
    const Exhaustive exhaustive = search_exhaustively(program);
    if (exhaustive.share_that_fits == 0) continue;
    const test::Scratch scratch;
    const Compiled today = test::compile(program, scratch / "today");
    const TuningSettings first =
        test::settings_in(run_json({"tune", scratch / "today"})["candidates"][0]["settings"]);
    const double predicted =
        test::compile(test::with_settings(program, first), scratch / "first").samples_per_second;

    std::vector<std::string> arguments{"tune", scratch / "today",  "--json", "--trials", "4",
                                       "-o",   scratch / "trials", "--"};
    append(arguments, test::compiler_command(program));
    const Json trials = test::parse_json(test::run_cli(arguments).out)["trials"];
    double confirmed = today.samples_per_second;
    for (const Json& trial : trials) {
      if (trial["fits"] == true)
        confirmed = std::max(confirmed, trial["samples_per_second"].get<double>());
    }
    const double best = exhaustive.best_samples_per_second;
    fmt::print(
        "Shape {}: {:3.0f}% of the settings fit. Of the best speed, today has {:3.0f}%, the "
        "prediction {:3.0f}% and {} trials {:3.0f}%.\n",
        shape, 100 * exhaustive.share_that_fits, 100 * today.samples_per_second / best,
        100 * predicted / best, trials.size(), 100 * confirmed / best);
    const auto count_among = [&](const std::string& group) {
      shares[group + ": the first prediction reaches 85%"].count(predicted >= 0.85 * best);
      shares[group + ": four trials reach 95%"].count(confirmed >= 0.95 * best);
    };
    count_among("All programs");
    // Where nearly all settings fit, memory hardly limits the search.
    if (exhaustive.share_that_fits <= 0.9) count_among("Tight programs");
  }
  for (const auto& [what, share] : shares) share.print(what);
}

TEST_CASE("The ranges of predictions", "[ranges]") {
  constexpr std::uint64_t programs = 60;
  std::map<std::string, Share> shares;
  for (std::uint64_t shape = first_shape(); shape < first_shape() + programs; ++shape) {
    const sample::SampleOptions program = test::program_of_shape(shape);
    const test::Scratch scratch;
    const Compiled today = test::compile(program, scratch / "today");
    int made = 0;
    const auto compile = [&](const sample::SampleOptions& changed) {
      return test::compile(changed, scratch / std::to_string(++made));
    };

    const Json tuned = run_json({"tune", scratch / "today"});
    for (const Json& candidate : tuned["candidates"]) {
      if (candidate["compiled"] == true) continue;
      const Compiled real =
          compile(test::with_settings(program, test::settings_in(candidate["settings"])));
      shares["tune: the fullest tile is in its range"].count_range(
          candidate, "peak_tile_bytes", static_cast<double>(real.fullest_tile_bytes));
      if (candidate["likely_fits"] == true)
        shares["tune: what is likely to fit does"].count(real.fits());
      if (real.fits())
        shares["tune: the speed is in its range"].count_range(candidate, "samples_per_second",
                                                              real.samples_per_second);
    }

    const auto what_if = [&](const std::string& flag, const std::string& argument,
                             const auto& change) {
      TuningSettings settings = test::settings_in(tuned["today"]);
      change(settings);
      const Compiled real = compile(test::with_settings(program, settings));
      const Json predicted = run_json({"what-if", scratch / "today", flag, argument});
      shares["what-if: the live peak is in its range"].count_range(
          predicted, "new_live_peak", static_cast<double>(real.live_peak_bytes));
      if (predicted["likely_fits"] == true)
        shares["what-if: what is likely to fit does"].count(real.fits());
      if (real.fits() && today.fits())
        shares["what-if: the added cycles are in their range"].count_range(
            predicted, "added_cycles",
            static_cast<double>(real.device_cycles - today.device_cycles));
    };
    const bool grows = program.batch_size <= 2;
    what_if("--micro-batch-scale", grows ? "2" : "0.5", [&](TuningSettings& settings) {
      settings.micro_batch_size = grows ? 2 * program.batch_size : program.batch_size / 2;
      settings.accumulation =
          program.batch_size * program.accumulation_steps / settings.micro_batch_size;
    });
    what_if("--offload", "optimiser_state",
            [](TuningSettings& settings) { settings.offloads_state = true; });
    what_if("--recompute",
            program.framework == sample::Imitated::PopTorch ? "transformer/*" : "layer*",
            [&](TuningSettings& settings) {
              settings.recomputed_layers = program.layers;
              settings.recomputes_stages = true;
            });

    const Json planned = run_json(
        {"plan", scratch / "today", "--ipus", std::to_string((program.ipus % 3) + 1)})["best"];
    if (planned.is_null()) continue;
    TuningSettings settings = test::settings_in(tuned["today"]);
    settings.split = planned["split"].get<std::vector<std::uint32_t>>();
    settings.recomputes_stages = planned["recomputation"] != "off";
    settings.recomputed_layers = planned["recomputation"] == "layers" ? program.layers - 1 : 0;
    const Compiled real = compile(test::with_settings(program, settings));
    shares["plan: the live peak is in its range"].count_range(
        planned, "peak_tile_bytes", static_cast<double>(real.live_peak_bytes));
    if (real.fits())
      shares["plan: the cycles are in their range"].count_range(
          planned, "device_cycles", static_cast<double>(real.device_cycles));
  }
  for (const auto& [what, share] : shares) share.print(what);
}

TEST_CASE("The search on the large report", "[search]") {
  // Nothing fits on its own four IPUs, so that search ends early. With 128 samples in a step, there
  // are many settings that fit on 32.
  using Words = std::vector<std::string>;
  for (const Words& options :
       {Words{"--ipus", "4"}, Words{"--ipus", "32", "--micro-batch-size", "16"}}) {
    Words command{program("tilescope-cli"), "tune", report("large")};
    append(command, options);
    cost_of(command);
    show(fmt::format("tune {}, indexed", fmt::join(options, " ")),
         cost_of(command, 3, Index::Kept).seconds, 10, "s", Bound::AtMost, 1);
  }
}

}  // namespace tilescope::bench
