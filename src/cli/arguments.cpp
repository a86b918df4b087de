#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

namespace tilescope::cli {
namespace {

/// One command, as its options are declared.
class Command {
 public:
  Command(CLI::App& app, Invocation& invocation, const char* name, const char* description,
          Result (*run)(const Request&))
      : app_(app.add_subcommand(name, description)), invocation_(&invocation) {
    app_->add_option(
        "REPORT", invocation.report.path,
        "A report's folder, any file in it, or a folder above it; local, or [user@]host:path");
    app_->add_option("--ssh-config", invocation.ssh_config, "An SSH configuration file, as ssh -F");
    format("--json", Format::Json, "Print JSON").format("--csv", Format::Csv, "Print CSV");
    app_->callback([&invocation, run, own = app_] {
      invocation.command = run;
      invocation.reads_logs = own->get_option_no_throw("--chip") != nullptr;
    });
  }

  CLI::App* operator->() const { return app_; }

  Command& format(const char* flag, Format value, const char* description) {
    CLI::Option* option = app_->add_flag_callback(
        flag, [invocation = invocation_, value] { invocation->format = value; }, description);
    for (CLI::Option* other : formats_) option->excludes(other);
    formats_.push_back(option);
    return *this;
  }

  CLI::Option* index(const char* name, std::optional<std::uint32_t>& value,
                     const char* description) {
    return app_->add_option(name, value, description)
        ->check(CLI::Range(0, 1'000'000'000).description("N"));
  }

  Command& listing() {
    app_->add_option("--top", options().top, "Rows to print as text; 0 for all")
        ->check(CLI::Range(0, 1'000'000'000))
        ->capture_default_str();
    return *this;
  }

  Command& grouping() {
    CLI::Option* depth = app_->add_option("--group-depth", options().group_depth,
                                          "Group by this many leading parts of the name path")
                             ->check(CLI::Range(1, 1000).description("N"));
    app_->add_option("--group-regex", options().group_pattern,
                     "Group by what this regular expression captures, or else matches")
        ->excludes(depth);
    return *this;
  }

  Command& chrome() {
    CLI::Option* file =
        app_->add_option("--chrome", options().chrome_path,
                         "Write a trace for Perfetto and chrome://tracing to this file");
    app_->add_flag("--instructions", options().instructions,
                   "Add a SigmaStar log's instructions to that file")
        ->needs(file);
    return *this;
  }

  /// The short names, and --ipu_version and --ipu_log_file, are those of the vendor's scripts.
  Command& logs() {
    ReportRequest& report = invocation_->report;
    for (CLI::Option* option :
         {app_->add_option("-v,--chip,--ipu_version", report.chip,
                           "The chip that wrote the log: " + chip_list()),
          app_->add_option("-f,--frequency", report.frequency_mhz,
                           "Its clock in MHz; 800 by default"),
          app_->add_option("-m,--model", report.operators,
                           "Operator types: a fixed.sim, or a saved 'each' table"),
          app_->add_option("--printout", report.printouts,
                           "Saved output of the board or of show_img_info.py")
              ->allow_extra_args(false),
          app_->add_option("--core0", report.core0_log,
                           "Also -c0. Core 0's log, in place of REPORT"),
          app_->add_option("--core1", report.core1_log, "Also -c1. Core 1's log"),
          app_->add_option("--corectrl", report.control_log, "Also -cc. The control log"),
          app_->add_option("--ipu_log_file", report.path,
                           "The vendor's timeline JSON, in place of REPORT")})
      option->group("SigmaStar logs");
    return *this;
  }

 private:
  Options& options() { return invocation_->options; }

  CLI::App* app_;
  Invocation* invocation_;
  std::vector<CLI::Option*> formats_;
};

void declare_commands(CLI::App& app, Invocation& invocation) {
  Options& options = invocation.options;
  const auto add = [&](const char* name, const char* description, Result (*run)(const Request&)) {
    return Command(app, invocation, name, description, run);
  };
  add("summary", "Whether it fits; target, graph, changed options and files", summary).logs();
  add("memory", "Each tile's memory", memory).listing();
  Command on_tile = add("variables", "The variables allocated on one tile", variables).listing();
  on_tile.index("--tile", options.tile, "The tile")->required();
  on_tile->add_flag("--no-source", options.no_source, "Skip reading debug.cbor");
  Command live =
      add("liveness", "Live memory at each step, on the device, an IPU or a tile", liveness)
          .listing();
  live.index("--ipu", options.ipu, "An IPU")
      ->excludes(live.index("--tile", options.tile, "A tile"));
  add("programs", "The program tree", programs).listing();
  const Command by_layer =
      add("operations", "What each operation of a software layer costs", operations)
          .listing()
          .grouping();
  by_layer->add_option("--layer", options.layer,
                       "poptorch, popart, poplibs, poplar...; by default the highest");
  by_layer->add_flag("--outermost", options.outermost,
                     "Count an operation that another of its layer calls as part of that one");
  add("source", "What each line of your source costs", source).listing();
  add("trace", "The steps that ran", trace).listing().chrome().logs();
  add("ledger", "Where the cycles went, by cause and step", ledger)
      .listing()
      .grouping()
      .index("--run", options.run, "One run only");
  add("layers", "A SigmaStar log's layers, and what bounds each", layers)
      .listing()
      .chrome()
      .logs()
      ->add_option_function<std::string>(
          "--mode",
          [&options](const std::string& mode) {
            options.layer_mode = mode == "each" ? LayerMode::Each : LayerMode::Total;
          },
          "Print the vendor's table, by operator or by type")
      ->check(CLI::IsMember({"each", "total"}));
  add("archive", "Code, data and stack of each tile's image in archive.a", archive)
      .listing()
      .index("--tile", options.tile, "One tile's sections and symbols");
  add("copy", "Save a local copy of a remote report; run it again to resume", copy)
      ->add_option("-o,--output", options.output_path, "The folder")
      ->required();
  add("doctor", "Test the format's relations; prints no names, so it can go in a bug report",
      doctor);
}

void check(const Invocation& invocation) {
  const ReportRequest& report = invocation.report;
  if (report.path.empty() && !report.names_logs()) throw CLI::RequiredError("REPORT");
  if (!report.path.empty() && report.names_logs())
    throw UsageError("Name either REPORT or the logs, and not both.");
  try {
    validate(report);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

std::variant<Invocation, ExitStatus> parse_arguments(std::vector<std::string> arguments,
                                                     std::ostream& out, std::ostream& err) {
  CLI::App app("Answers questions about an IPU profiling report.", program_name);
  app.set_version_flag("--version", TILESCOPE_VERSION);
  app.footer(
      "Exit status: 0 done, 1 a check failed, 2 bad usage, 3 the report or the part asked for "
      "cannot be read.");
  app.require_subcommand(0, 1);
  Invocation invocation;
  app.add_option("--ssh-config", invocation.ssh_config, "An SSH configuration file, as ssh -F");
  declare_commands(app, invocation);
  std::ranges::transform(arguments, arguments.begin(), long_form_of);
  // The vendor's scripts have no command.
  if (!arguments.empty() && arguments.front().starts_with('-') &&
      std::ranges::any_of(arguments, [](const std::string& argument) {
        return argument.starts_with("--core") || argument.starts_with("--ipu_log_file");
      }))
    arguments.insert(arguments.begin(), "layers");
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (invocation.command != nullptr) {
      check(invocation);
      return invocation;
    }
    err << app.help();
  } catch (const CLI::ParseError& error) {
    if (app.exit(error, out, err) == 0) return ExitStatus::Done;
  }
  return ExitStatus::BadUsage;
}

}  // namespace tilescope::cli
