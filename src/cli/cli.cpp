#include "cli/cli.hpp"

#include <algorithm>
#include <chrono>
#include <ostream>

#include "cli/arguments.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::cli {
namespace {

ReportFiles only_report(const ReportRequest& request, bool reads_logs, const Progress& progress) {
  std::vector<ReportFiles> reports = find_reports(request, progress);
  if (reports.size() == 1 && reads_logs && reports.front().needs_chip())
    throw UsageError("A SigmaStar log does not say which chip wrote it. Give --chip, one of " +
                     chip_list() + ".");
  if (reports.size() == 1) return std::move(reports.front());
  std::string list;
  for (const ReportFiles& report : reports)
    list += "\n  " + printable(report.anchor.display_path());
  throw UsageError(printable(request.path) + " holds " + std::to_string(reports.size()) +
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
  const Format format = invocation.format;
  std::optional<Report> report;
  Result result;
  {
    ProgressLine line(err);
    const Progress progress({}, [&](std::string_view stage, double fraction) {
      if (show_progress) line.update(stage, fraction);
    });
    report.emplace(only_report(invocation.report, invocation.reads_logs, progress), progress);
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
