#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <chrono>

#include "cli/commands.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::cli {
namespace {

constexpr const char* program_name = "tilescope-cli";

struct Invocation {
  Result (*command)(const Request&) = nullptr;
  std::string report;
  bool json = false;
  bool csv = false;
  Options options;
};

void declare_commands(CLI::App& app, Invocation& invocation) {
  Options& options = invocation.options;
  const auto add = [&](const char* name, const char* description,
                       Result (*command)(const Request&)) {
    CLI::App* subcommand = app.add_subcommand(name, description);
    subcommand
        ->add_option("REPORT", invocation.report,
                     "A report's folder, any file in it, or a folder above it")
        ->required();
    CLI::Option* json = subcommand->add_flag("--json", invocation.json, "Print JSON");
    subcommand->add_flag("--csv", invocation.csv, "Print CSV")->excludes(json);
    subcommand->callback([&invocation, command] { invocation.command = command; });
    return subcommand;
  };
  const auto add_listing = [&](const char* name, const char* description,
                               Result (*command)(const Request&)) {
    CLI::App* subcommand = add(name, description, command);
    subcommand->add_option("--top", options.top, "Rows to print as text; 0 for all")
        ->check(CLI::Range(0, 1'000'000'000))
        ->capture_default_str();
    return subcommand;
  };
  const auto add_index = [](CLI::App* subcommand, const char* name,
                            std::optional<std::uint32_t>& index, const char* description) {
    return subcommand->add_option(name, index, description)
        ->check(CLI::Range(0, 1'000'000'000).description("N"));
  };

  add("summary", "Whether it fits; target, graph, changed options and files", summary);
  add_listing("memory", "Each tile's memory", memory);
  CLI::App* on_tile = add_listing("variables", "The variables allocated on one tile", variables);
  add_index(on_tile, "--tile", options.tile, "The tile")->required();
  on_tile->add_flag("--no-source", options.no_source, "Skip reading debug.cbor");
  CLI::App* live = add_listing(
      "liveness", "Live memory at each step, on the device, an IPU or a tile", liveness);
  add_index(live, "--ipu", options.ipu, "An IPU")
      ->excludes(add_index(live, "--tile", options.tile, "A tile"));
  add_listing("programs", "The program tree", programs);
  CLI::App* by_layer =
      add_listing("operations", "What each operation of a software layer costs", operations);
  by_layer->add_option("--layer", options.layer,
                       "poptorch, popart, poplibs, poplar...; by default the highest");
  by_layer->add_flag("--outermost", options.outermost,
                     "Count an operation that another of its layer calls as part of that one");
  const auto add_grouping = [&](CLI::App* subcommand) {
    CLI::Option* depth = subcommand
                             ->add_option("--group-depth", options.group_depth,
                                          "Group by this many leading parts of the name path")
                             ->check(CLI::Range(1, 1000).description("N"));
    subcommand
        ->add_option("--group-regex", options.group_pattern,
                     "Group by what this regular expression captures, or else matches")
        ->excludes(depth);
  };
  add_grouping(by_layer);
  add_listing("trace", "The steps that ran", trace)
      ->add_option("--chrome", options.chrome_path,
                   "Write a trace for Perfetto and chrome://tracing to this file");
  CLI::App* by_cause = add_listing("ledger", "Where the cycles went, by cause and step", ledger);
  add_index(by_cause, "--run", options.run, "One run only");
  add_grouping(by_cause);
  add_listing("source", "What each line of your source costs", source);
  add_index(
      add_listing("archive", "Code, data and stack of each tile's image in archive.a", archive),
      "--tile", options.tile, "One tile's sections and symbols");
  add("doctor", "Test the format's relations; prints no names, so it can go in a bug report",
      doctor);
}

ReportFiles only_report(const std::string& path, const Progress& progress) {
  std::vector<ReportFiles> reports = find_reports(locate(path), progress);
  if (reports.size() == 1) return std::move(reports.front());
  std::string list;
  for (const ReportFiles& report : reports)
    list += "\n  " + printable(report.anchor.display_path());
  throw UsageError(printable(path) + " holds " + std::to_string(reports.size()) +
                   " reports. Name one of them:" + list);
}

/// Keeps one line of a terminal up to date, once the work has taken long enough to notice.
class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& terminal) : terminal_(terminal) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (shown_) terminal_ << "\r\x1b[K";
  }

  void update(std::string_view stage, double fraction) {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::milliseconds(250)) return;
    last_ = now;
    shown_ = true;
    terminal_ << "\r\x1b[K" << stage << ' ' << static_cast<int>(fraction * 100) << '%'
              << std::flush;
  }

 private:
  std::ostream& terminal_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

ExitStatus execute(const Invocation& invocation, std::ostream& out, std::ostream& err,
                   bool show_progress) {
  const Format table_format = invocation.csv ? Format::Csv : Format::Text;
  const Format format = invocation.json ? Format::Json : table_format;
  std::optional<Report> report;
  Result result;
  {
    ProgressLine line(err);
    const Progress progress({}, [&](std::string_view stage, double fraction) {
      if (show_progress) line.update(stage, fraction);
    });
    report.emplace(only_report(invocation.report, progress), progress);
    result = invocation.command({*report, invocation.options, format, progress});
  }
  std::vector<std::string> warnings =
      result.anonymous ? std::vector<std::string>() : report->warnings();
  for (const std::string& warning : result.warnings) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  if (report->synthetic())
    warnings.emplace_back("This report is synthetic: Tilescope's sample generator made it.");
  result.warnings = warnings;
  result.fields["synthetic"] = report->synthetic();
  for (const std::string& warning : warnings)
    err << program_name << ": warning: " << printable(warning) << '\n';

  print(result, format, invocation.options.top, out);
  if (!out.flush()) throw_unreadable("standard output", "cannot be written");
  return result.status;
}

}  // namespace

Scope Request::scope() const {
  Scope scope;
  if (options.ipu) scope = Scope(IpuId{*options.ipu});
  if (options.tile) scope = Scope(TileId{*options.tile});
  const Target& target = *report.target();
  if (!target.has(scope)) {
    throw UsageError(scope.name() + " is not in this report, which has " +
                     format_count(target.described_tiles, "tile") + " on " +
                     format_count(target.described_ipus(), "IPU") + ", counted from 0.");
  }
  return scope;
}

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& err,
        bool show_progress) {
  CLI::App app("Answers questions about an IPU profiling report.", program_name);
  app.set_version_flag("--version", TILESCOPE_VERSION);
  app.footer(
      "Exit status: 0 done, 1 a check failed, 2 bad usage, 3 the report or the part asked for "
      "cannot be read.");
  app.require_subcommand(0, 1);
  Invocation invocation;
  declare_commands(app, invocation);
  ExitStatus status = ExitStatus::BadUsage;
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
    if (invocation.command == nullptr) {
      err << app.help();
    } else {
      status = execute(invocation, out, err, show_progress);
    }
  } catch (const CLI::ParseError& error) {
    if (app.exit(error, out, err) == 0) status = ExitStatus::Done;
  } catch (const UsageError& error) {
    err << program_name << ": " << error.what() << '\n';
  } catch (const std::exception& error) {
    err << program_name << ": " << printable(error.what()) << '\n';
    status = ExitStatus::Unreadable;
  }
  return static_cast<int>(status);
}

}  // namespace tilescope::cli
