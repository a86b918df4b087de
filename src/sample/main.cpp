#include <CLI/CLI.hpp>
#include <iostream>
#include <map>
#include <numeric>

#include "sample/decimal_options.hpp"
#include "sample/sample.hpp"

namespace {

void add_framework_options(CLI::App& app, tilescope::sample::SampleOptions& options,
                           CLI::Option* demo_flag) {
  using tilescope::sample::Imitated;
  static const std::map<std::string, Imitated> frameworks{{"poptorch", Imitated::PopTorch},
                                                          {"popart", Imitated::PopArt},
                                                          {"popxl", Imitated::PopXl},
                                                          {"tensorflow", Imitated::TensorFlow}};
  app.add_option_function<std::string>(
         "--framework", [&](const std::string& name) { options.framework = frameworks.at(name); },
         "Write this framework's contexts and names, with its defaults")
      ->check(CLI::IsMember(frameworks))
      ->excludes(demo_flag);
  const auto add_flag = [&](const char* names, auto& value, const char* description) {
    app.add_flag_function(
           names, [&value](std::int64_t count) { value = count > 0; }, description)
        ->excludes(demo_flag);
  };
  add_flag("--recompute-stages,!--no-recompute-stages", options.recompute_stages,
           "Run each stage of a pipeline but the last again; by default only in PopTorch");
  add_flag("--half-partials,!--no-half-partials", options.half_partials,
           "Keep partial sums in half precision; by default only without --framework");
  add_flag("--single-precision", options.single_precision,
           "Keep the whole model in single precision");
  add_flag("--tied-head", options.tied_head,
           "Have the head share the embedding's weight, on IPU 0");
  add_flag("--shard", options.shard_optimiser_state,
           "Divide the optimiser's state among the replicas");
  add_flag("--outline", options.outlined, "Have the layers of an IPU share an outlined operation");
}

/// Those that a user would tune.
void add_setting_options(CLI::App& app, tilescope::sample::SampleOptions& options,
                         CLI::Option* demo_flag) {
  app.add_option("--recompute", options.recomputed_layers,
                 "Run so many layers, from the first, again in the backward pass")
      ->check(CLI::Range(0, 4096))
      ->excludes(demo_flag);
  app.add_option("--memory-proportion", options.memory_proportion,
                 "The share of a tile that a product's temporaries may take")
      ->check(CLI::Range(0.01, 1.0))
      ->excludes(demo_flag);
  app.add_flag(
         "--offload", options.offload_optimiser_state,
         "Keep the optimiser's state in remote buffers between its updates; also --offload=0 or 1")
      ->excludes(demo_flag);
}

int run(int argc, char** argv) {
  CLI::App app("Writes a synthetic Poplar report: a transformer in training.", "tilescope-sample");
  tilescope::sample::SampleOptions options;
  std::string folder;
  bool demo = false;
  app.option_defaults()->always_capture_default();
  app.add_option("FOLDER", folder, "An empty or new folder")->required();
  CLI::Option* demo_flag = app.add_flag("--demo", demo, "The report that 'tilescope --demo' opens");
  const auto add_size = [&](const char* name, auto& value, const char* description, int most) {
    app.add_option(name, value, description)->check(CLI::Range(1, most))->excludes(demo_flag);
  };
  app.add_option("--seed", options.seed, "Chooses mappings and code sizes")->excludes(demo_flag);
  add_size("--ipus", options.ipus, "IPUs; layers are divided among them", 64);
  add_size("--tiles-per-ipu", options.tiles_per_ipu, "Tiles on each IPU", 1472);
  CLI::Option* layers =
      app.add_option("--layers", options.layers, "Transformer layers; at least one for each IPU")
          ->check(CLI::Range(1, 4096))
          ->excludes(demo_flag);
  add_size("--hidden", options.hidden_size, "Hidden size", 8192);
  add_size("--sequence", options.sequence_length, "Sequence length", 4096);
  add_size("--batch", options.batch_size, "Micro-batch size", 1024);
  add_size("--spread", options.spread_percent,
           "Most of an IPU's tiles that an operation uses, in percent", 100);
  add_size("--runs", options.runs, "Pipelined training steps to run", 100'000);
  add_size("--replicas", options.replicas, "Copies of the program", 16);
  app.add_option("--replica-to-profile", options.replica_to_profile,
                 "Profile this replica's runs only")
      ->excludes(demo_flag);
  add_size("--planted-bytes", options.planted_bytes, "Plant a variable cache/table of this size",
           1'000'000'000);
  add_size("--planted-tiles", options.planted_tiles, "The tiles that it is mapped onto", 1472);
  add_size("--extra-contexts", options.extra_contexts, "More debug contexts for each library call",
           10'000);
  app.add_option("--split", options.split, "Layers on each IPU, such as 2,2,4,4")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 4096))
      ->excludes(demo_flag);
  app.add_option("--mlp-widths", options.mlp_widths,
                 "Each layer's MLP, in hidden sizes, such as 8,4,1; the list repeats")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 64))
      ->excludes(demo_flag);
  add_size("--accumulation", options.accumulation_steps, "Micro batches in a training step", 4096);
  app.add_flag("--varied-cycles", options.varied_cycles,
               "Make the tiles' cycles in a step differ as much as in real traces")
      ->excludes(demo_flag);
  app.add_flag("--adam", options.adam, "Keep two single-precision moments for each weight")
      ->excludes(demo_flag);
  add_size("--exchange-code-factor", options.exchange_code_factor,
           "Make the code of exchanges so many times larger", 1000);
  add_size("--planted-constraints", options.planted_constraints,
           "Plant so many variables on tile 0 that each need a memory element", 100);
  app.add_flag("--problems", options.problems,
               "Plant an uneven mapping and an outsized rearrangement")
      ->excludes(demo_flag);
  app.add_flag("!--no-lowered-variables", options.lowered_variables,
               "Leave the lowered variables out")
      ->excludes(demo_flag);
  add_setting_options(app, options, demo_flag);
  add_framework_options(app, options, demo_flag);
  tilescope::read_numbers_as_decimal(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (!options.split.empty() && app.count("--ipus") == 0)
    options.ipus = static_cast<std::uint32_t>(options.split.size());
  if (layers->count() == 0) {
    options.layers = options.split.empty()
                         ? options.layers * options.ipus
                         : std::reduce(options.split.begin(), options.split.end());
  }
  tilescope::sample::write_sample(demo ? tilescope::sample::demo_options() : options, folder);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "tilescope-sample: " << error.what() << '\n';
    return 1;
  }
}
