#include "commands/request.hpp"
#include "commands/shared_options.hpp"
#include "present/tables/comparison_tables.hpp"
#include "report/baseline_file.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::commands {
namespace {

void declare_only(OptionList& options, std::optional<Checked>& only, const char* description) {
  options.choice("only", only, {{"memory", Checked::Memory}, {"time", Checked::Time}}, description);
}

struct BaselineOptions {
  std::optional<Checked> only;
  OutputOption output;

  void declare(OptionList& options) {
    declare_only(options, only, "Save this alone");
    output.declare(options);
  }
};

struct GateOptions {
  CheckOptions rules;
  double tolerance_percent = 1;

  void declare(OptionList& options) {
    declare_only(options, rules.only, "Check this alone, and not all that the baseline has");
    options.add({"tolerance", "PERCENT", "The growth that is allowed; 1 by default",
                 [this](const std::string& text) {
                   tolerance_percent = parse_number(text.substr(0, text.find_last_not_of('%') + 1));
                   if (tolerance_percent < 0)
                     throw std::invalid_argument("a percentage, 0 or more");
                   rules.tolerance = tolerance_percent / 100;
                 }});
    options
        .choice_by_position("require", {"memory", "time"},
                            "Exit 3 if the baseline lacks this; give it twice for both",
                            [this](std::size_t part) {
                              if (part == 0) rules.require_memory = true;
                              if (part == 1) rules.require_time = true;
                            })
        .may_repeat = true;
  }
};

/// A digest holds little of its report in memory, but reads all of it.
Subject for_gate(const Subject& subject, std::optional<Checked> only, const Progress& progress) {
  return only ? subject : subject.digested(progress);
}

Result check(Request& request, const GateOptions& options) {
  const CheckOptions& rules = options.rules;
  if ((rules.only == Checked::Memory && rules.require_time) ||
      (rules.only == Checked::Time && rules.require_memory))
    throw UsageError("--only leaves out what --require asks for.");
  const Subject report = request.subject(0);
  const Subject baseline = request.subject(1);
  const Subject digested = for_gate(report, rules.only, request.progress);
  const Check outcome = check_with(
      rules, digested, for_gate(baseline, rules.only, request.progress), request.progress);
  const bool passed = outcome.regressions.empty();
  Result result{
      .fields = {{"ok", passed},
                 {"verdict", outcome.verdict},
                 {"tolerance_percent", options.tolerance_percent},
                 {"checked", {{"memory", outcome.checked_memory}, {"time", outcome.checked_time}}}},
      .rows_key = "regressions",
      .rows = data_of(regression_table(outcome)),
      .heading =
          (passed ? "No regression.\n" : "Regression.\n") + printable(outcome.verdict) + "\n\n",
      .heading_only = true,
      .warnings = outcome.warnings,
      .status = passed ? ExitStatus::Done : ExitStatus::CheckFailed};
  result.fields["regressions"] = nullptr;
  result.nested_columns = {nested_column("causes", [all = outcome.regressions](std::size_t row) {
    return to_json(regression_cause_table(all[row]));
  })};
  for (const Check::Regression& regression : outcome.regressions) {
    std::vector<Fact> causes;
    causes.reserve(regression.causes.size());
    for (const Difference::Row& row : regression.causes) {
      causes.push_back(
          {delta_text(row.delta(), regression.is_of_time()), with_short_names(row.item().name)});
    }
    result.heading += regression.message + "\n" + facts_text(causes);
  }
  for (const std::string& line : outcome.passed) result.heading += line + "\n";
  if (!outcome.checked_memory) result.heading += "Memory was not checked.\n";
  if (!outcome.checked_time) result.heading += "Time was not checked.\n";
  return result;
}

Result baseline(Request& request, const BaselineOptions& options) {
  const Subject subject(request.report());
  protect_inputs_from(options.output.path);
  const Baseline made = make_baseline(for_gate(subject, options.only, request.progress),
                                      request.progress, options.only);
  Result result =
      written(options.output.path, [made](std::ostream& out) { write_baseline(made, out); });
  for (const auto& absence : {made.totals.memory_absence, made.totals.time_absence}) {
    if (absence) result.warnings.push_back("Left out of the baseline: " + absence->message());
  }
  return result;
}

}  // namespace

Command baseline_command() {
  return define({.name = "baseline",
                 .description = "Save a small summary to check later reports against",
                 .reads_logs = true},
                baseline);
}

Command check_command() {
  return define({.name = "check",
                 .description =
                     "Exit 1 if it stops fitting, or the fullest tile or device time per run grows",
                 .reads_logs = true,
                 .more_inputs = {"--against", "A baseline, or a report"}},
                check);
}

}  // namespace tilescope::commands
