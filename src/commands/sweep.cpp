#include "present/sentences/sweep.hpp"

#include <algorithm>

#include "analysis/comparison/samples.hpp"
#include "commands/request.hpp"
#include "present/documents/document.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::commands {
namespace {

struct SweepOptions {
  std::string formula;
  std::string html_path;

  void declare(OptionList& options) {
    options.text("samples", "FORMULA", formula,
                 "A run's samples: parameters and numbers joined by *; by default those that the "
                 "reports record");
    options.text("html", "FILE", html_path, "Also write the sweep to this file");
  }
};

Result sweep(Request& request, const SweepOptions& options) {
  Sweep found = read_sweep(request.paths(), request.open_options(), request.progress);
  try {
    count_samples(found, options.formula);
  } catch (const std::invalid_argument&) {
    // When nothing could be read, that is the cause.
    if (std::ranges::any_of(found.rows, [](const Sweep::Row& row) { return row.error.empty(); }))
      throw;
  }
  const auto shared = std::make_shared<const Sweep>(std::move(found));
  const Table table = sweep_table(shared);
  const std::string verdict = sweep_verdict(*shared);
  Result result{.rows_key = "reports",
                .rows = data_of(table),
                .heading = printable(verdict) + "\n\n" + to_text(table),
                .heading_only = true,
                .warnings = shared->warnings};
  result.nested_columns = {nested_column("parameters", [shared](std::size_t row) {
    const Parameters& all = shared->rows[row].parameters;
    Json parameters = Json::object();
    for (const std::string& name : shared->differing) {
      if (const auto value = all.find(name); value != all.end())
        add_member(parameters, name, parameter_json(value->second));
    }
    return parameters;
  })};
  const std::optional<std::size_t> fastest = shared->fastest();
  result.fields = {{"verdict", verdict},
                   {"fastest", fastest ? Json(shared->rows[*fastest].path) : Json()},
                   {"samples_formula", text_or_null(shared->samples_formula)},
                   {"reports", nullptr},
                   {"synthetic", std::ranges::any_of(shared->rows, &Sweep::Row::synthetic)}};
  if (std::ranges::none_of(shared->rows, [](const Sweep::Row& row) {
        return row.fullest_tile_bytes || row.device_cycles;
      }))
    result.status = ExitStatus::Unreadable;
  if (options.html_path.empty()) return result;
  // The reports are closed by now, so nothing else would notice.
  if (has_file_at(*shared, options.html_path))
    throw UsageError(printable(options.html_path) + ": is a file of one of the reports.");
  result.file = {options.html_path,
                 [shared](std::ostream& out) { write_html(sweep_document(shared), out); }};
  return result;
}

}  // namespace

Command sweep_command() {
  return define({.name = "sweep",
                 .description = "A row for each of many reports, and the fastest that fits",
                 .more_inputs = {"MORE", "More reports, or folders above them", true}},
                sweep);
}

}  // namespace tilescope::commands
