#include "cli/cli.hpp"

#include <algorithm>
#include <chrono>
#include <ostream>

#include "cli/arguments.hpp"
#include "tilescope/analysis/comparison/comparison.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/report/baseline_file.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::cli {
namespace {

/// Keeps one line of a terminal up to date, once the work has taken long enough to notice.
class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& terminal) : terminal_(terminal) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void clear() {
    if (std::exchange(shown_, false)) terminal_ << "\r\x1b[K";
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

/// Whether it is a JSON file that merely lies beside a report. Any file leads to its folder's
/// report, so a baseline broken past recognition would have the gate compare that report with
/// itself.
bool is_stray_json(const Location& location, const Progress& progress) {
  const std::optional<FileInfo> info = location.stat();
  if (!info || info->kind != FileInfo::Kind::Regular || !info->name.ends_with(".json"))
    return false;
  return std::ranges::none_of(find_reports(location, progress), [&](const ReportFiles& report) {
    const auto own = std::ranges::find(report.files, info->name,
                                       [](const ReportFile& file) { return file.info.name; });
    // An unknown file is tried as a profile, so that kind alone shows nothing.
    return own != report.files.end() &&
           (own->kind != FileKind::Profile || Report(report, progress).provenance());
  });
}

void add_new(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(list, text) == 0) list.push_back(text);
  }
}

void print_warnings(const std::vector<std::string>& warnings, std::ostream& err) {
  for (const std::string& warning : warnings)
    err << program_name << ": warning: " << printable(warning) << '\n';
}

/// JSON has them under a key. Where the result must stay a bare table, they go with the messages.
void print_files_read(const std::vector<std::string>& paths, const Result& result, Format format,
                      std::ostream& out, std::ostream& err) {
  if (format == Format::Json || paths.empty()) return;
  std::string list;
  for (const std::string& path : paths) list += (list.empty() ? "" : ", ") + printable(path);
  if (format == Format::Text && !result.fixed_layout) {
    out << "\nRead " << list << '\n';
  } else {
    err << program_name << ": read " << list << '\n';
  }
}

/// The reports and baselines that a command reads.
class Inputs {
 public:
  explicit Inputs(const Invocation& invocation) : invocation_(invocation) {}

  const Report& open(const std::string& path, const Progress& progress) {
    ReportRequest request = invocation_.report;
    request.path = path;
    std::vector<ReportFiles> found = find_reports(request, progress);
    if (found.size() > 1) {
      std::string list;
      for (const ReportFiles& report : found)
        list += "\n  " + printable(report.anchor.display_path());
      throw UsageError(printable(path) + " holds " + std::to_string(found.size()) +
                       " reports. Name one of them:" + list);
    }
    if (invocation_.reads_logs && found.front().needs_chip())
      throw UsageError("A SigmaStar log does not say which chip wrote it. Give --chip, one of " +
                       chip_list() + ".");
    reports_.push_back(std::make_shared<const Report>(std::move(found.front()), progress));
    synthetic_ = synthetic_ || reports_.back()->synthetic();
    return *reports_.back();
  }

  Subject open_subject(const std::string& path, const Progress& progress) {
    // While it is held, so is its connection.
    const std::optional<Location> location =
        path.empty() ? std::nullopt : std::optional(locate(path));
    if (location && (is_baseline(*location) || is_stray_json(*location, progress))) {
      Baseline baseline = read_baseline(*location);
      synthetic_ = synthetic_ || baseline.totals.synthetic;
      baselines_.push_back(*location);
      return Subject(std::move(baseline));
    }
    open(path, progress);
    reject_self_comparison();
    return Subject(reports_.back());
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    for (const auto& report : reports_) add_new(all, report->warnings());
    return all;
  }

  /// With `names_only`, without their folders.
  [[nodiscard]] std::vector<std::string> files_read(bool names_only) const {
    std::vector<Location> files;
    for (const auto& report : reports_)
      std::ranges::copy(report->files_read(), std::back_inserter(files));
    files.insert(files.end(), baselines_.begin(), baselines_.end());
    std::vector<std::string> paths;
    for (const Location& file : files)
      add_new(paths, {names_only ? file.name() : file.display_path()});
    return paths;
  }

  /// Puts their warnings before the result's own.
  void annotate(Result& result) const {
    std::vector<std::string> all;
    if (!result.anonymous) all = warnings();
    add_new(all, result.warnings);
    const bool synthetic = synthetic_ || result.fields.value("synthetic", false);
    if (synthetic)
      all.emplace_back("This report is synthetic: Tilescope's sample generator made it.");
    result.warnings = all;
    result.fields["synthetic"] = synthetic;
    if (!result.fields.contains("files_read"))
      result.fields["files_read"] = files_read(result.anonymous);
  }

 private:
  /// A file that is no report leads to its folder's, which would then show no change from itself.
  void reject_self_comparison() const {
    if (reports_.size() < 2 || reports_.front()->files().anchor.display_path() !=
                                   reports_.back()->files().anchor.display_path())
      return;
    for (const auto& report : reports_) {
      if (const std::optional<Location>& bystander = report->files().bystander)
        throw_unreadable(bystander->display_path(), "is neither a report nor a baseline");
    }
  }

  const Invocation& invocation_;
  std::vector<Location> baselines_;
  std::vector<std::shared_ptr<const Report>> reports_;
  bool synthetic_ = false;
};

Result answer(const Invocation& invocation, Inputs& inputs, const Progress& progress) {
  if (const auto* command = std::get_if<Command>(&invocation.command)) {
    const Report& report = inputs.open(invocation.report.path, progress);
    return (*command)[report.kind()]({report, invocation.options, invocation.format, progress});
  }
  if (const auto* command = std::get_if<ManyCommand>(&invocation.command)) {
    std::vector<std::string> paths = invocation.more_paths;
    paths.insert(paths.begin(), invocation.report.path);
    return (*command)({paths, invocation.options, progress});
  }
  const Subject first = inputs.open_subject(invocation.report.path, progress);
  const Subject second = inputs.open_subject(invocation.other, progress);
  return std::get<PairCommand>(invocation.command)(
      {first, second, invocation.options, invocation.format, progress});
}

ExitStatus execute(const Invocation& invocation, std::ostream& out, std::ostream& err,
                   bool show_progress) {
  Inputs inputs(invocation);
  Result result;
  {
    ProgressLine line(err);
    try {
      result =
          answer(invocation, inputs, Progress({}, [&](std::string_view stage, double fraction) {
                   if (show_progress) line.update(stage, fraction);
                 }));
    } catch (const std::bad_alloc&) {
      throw_unreadable(invocation.report.path, "needs more memory than this process may use",
                       "Raise the limit, or read the report from another machine, as HOST:PATH.");
    } catch (const std::exception&) {
      // A warning may be the cause, such as that the profile is unfinished.
      line.clear();
      print_warnings(inputs.warnings(), err);
      throw;
    }
  }
  inputs.annotate(result);
  print_warnings(result.warnings, err);
  print(result, invocation.format, invocation.options.top, out);
  print_files_read(result.fields["files_read"].get<std::vector<std::string>>(), result,
                   invocation.format, out, err);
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
        bool show_progress, bool may_ask) {
  ExitStatus status = ExitStatus::BadUsage;
  try {
    const std::variant<Invocation, ExitStatus> parsed = parse_arguments(arguments, out, err);
    if (const auto* early = std::get_if<ExitStatus>(&parsed)) return static_cast<int>(*early);
    const auto& invocation = std::get<Invocation>(parsed);
    set_ssh_options(
        {.config_file = invocation.ssh_config, .ask = may_ask ? ask_on_terminal : nullptr});
    status = execute(invocation, out, err, show_progress);
  } catch (const UsageError& error) {
    err << program_name << ": " << error.what() << '\n';
  } catch (const std::exception& error) {
    err << program_name << ": " << printable(error.what()) << '\n';
    status = ExitStatus::Unreadable;
  }
  return static_cast<int>(status);
}

}  // namespace tilescope::cli
