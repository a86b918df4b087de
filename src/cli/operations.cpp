#include "tilescope/analysis/operations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/source_columns.hpp"
#include "tilescope/analysis/source_lines.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::cli {
namespace {

/// Text leaves out the columns that would be all dashes; its heading says why.
template <typename Row>
void add_cost_columns(TableOf<Row>& table, const Coverage& coverage, Format format) {
  for (const CostColumn& column : cost_columns()) {
    if (format == Format::Text && !(coverage.*column.covered)) continue;
    table.add(column.key, column.unit,
              [&column, coverage](const Row& row) { return column.of(row.costs, coverage); });
  }
}

Json costs_json(const Costs& costs, const Coverage& coverage) {
  Json json;
  for (const CostColumn& column : cost_columns())
    json[column.key] = or_null(column.of(costs, coverage));
  return json;
}

std::string line_of_text(const std::string& text) {
  return text.empty() ? "" : text + "\n";
}

}  // namespace

Result operations(const Request& request) {
  const Options& options = request.options;
  Operations operations;
  try {
    operations = summarise_operations(
        request.report,
        {options.layer, options.outermost, options.group_depth, options.group_pattern},
        request.progress);
  } catch (const std::invalid_argument& error) {
    throw UsageError(printable(error.what()));
  }
  const Attribution& attribution = *operations.attribution;
  const std::vector<std::string> layers =
      software_layers(*request.report.debug_contexts(request.progress));
  Result result{.rows_key = "operations", .warnings = attribution.warnings};
  if (attribution.coverage.bytes) result.rank_column = 1;
  result.fields = {{"layer", operations.layer},
                   {"layers", layers},
                   {"total", costs_json(attribution.total, attribution.coverage)}};
  result.heading = printable(fmt::format("Layer {}; the report has {}.", operations.layer,
                                         fmt::join(layers, ", "))) +
                   "\n" + line_of_text(printable(attribution.summary()));
  TableOf table(std::move(operations.rows));
  table.add("name", Unit::Text, &Operation::name);
  add_cost_columns(table, attribution.coverage, request.format);
  add_source_columns(table, [](const Operation& row) { return row.source; });
  table.add("type", Unit::Text, &Operation::type)
      .add("context", Unit::Id, [](const Operation& row) {
        return row.contexts.size() == 1 ? std::optional(row.contexts.front()) : std::nullopt;
      });
  const bool any_placed = std::ranges::any_of(
      table.rows(), [](const Operation& row) { return row.placement != StagePlacement(); });
  if (request.format != Format::Text || any_placed)
    add_placement_columns(table, [](const Operation& row) { return row.placement; });
  result.rows = table.table();
  return result;
}

Result source(const Request& request) {
  SourceLines lines = source_lines(request.report, request.progress);
  const Attribution& attribution = *lines.attribution;
  Result result{.rows_key = "lines", .warnings = attribution.warnings};
  result.fields = {{"total", costs_json(attribution.total, attribution.coverage)},
                   {"unattributed", costs_json(lines.unattributed, attribution.coverage)}};
  if (attribution.coverage.bytes) {
    result.heading = fmt::format("{} of the report's {} bytes have no line outside the SDK.\n",
                                 format_count(lines.unattributed.bytes()),
                                 format_count(attribution.total.bytes()));
  }
  result.heading += line_of_text(attribution.coverage.note());
  TableOf table(std::move(lines.lines));
  table.add("file", Unit::Text, [](const SourceLine& line) { return line.location.file; })
      .add("line", Unit::Id, [](const SourceLine& line) { return line.location.line; });
  add_cost_columns(table, attribution.coverage, request.format);
  result.rows = table.table();
  return result;
}

}  // namespace tilescope::cli
