#include <fmt/core.h>

#include "cli/commands.hpp"
#include "tilescope/analysis/liveness/liveness.hpp"
#include "tilescope/analysis/programs/program_outline.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/liveness_tables.hpp"
#include "tilescope/present/program_tables.hpp"

namespace tilescope::cli {
namespace {

Json ids_json(std::span<const ProgramId> ids) {
  Json list = Json::array();
  for (const ProgramId id : ids) list.push_back(id.value);
  return list;
}

std::string outline_text(const Request& request) {
  const ProgramOutline outline(request.report.programs(request.progress), request.progress);
  const std::size_t top = request.options.top == 0
                              ? outline.size()
                              : std::min<std::size_t>(request.options.top, outline.size());
  std::string text;
  for (ProgramOutline::LineId id; id.value < top; ++id.value) {
    const ProgramId program = outline[id].program;
    const std::string role = outline.role(id);
    const std::string_view name = outline.programs().name(program);
    text += fmt::format("{:>7}  {:{}}{}{}{}\n", program.value, "", 2 * outline[id].depth,
                        printable(outline.programs().type(program)),
                        name.empty() ? "" : "  " + printable(name),
                        role.empty() ? "" : "  [" + role + "]");
  }
  return text + more_rows_text(outline.size() - top);
}

}  // namespace

Result liveness(const Request& request) {
  const Report& report = request.report;
  const LivenessCurve curve = liveness_curve(report, request.scope(), request.progress);
  Result result{.rows_key = "steps", .rank_key = "not_always_live", .warnings = curve.warnings};
  result.fields = {{"always_live", curve.always_live},
                   {"peak_step", curve.peak.value},
                   {"peak_not_always_live", curve.peak_bytes()},
                   {"limit", curve.limit},
                   {"sum_of_tile_peaks", or_null(curve.sum_of_tile_peaks)}};
  result.heading =
      fmt::format("{}: {} bytes are always live. The rest peaks at step {}, with {} bytes.\n{}\n",
                  curve.scope.name(), format_count(curve.always_live), curve.peak.value,
                  format_count(curve.peak_bytes()), curve.explanation());
  const Part<Steps>& steps = report.steps(request.progress);
  const Part<Programs>& programs = report.programs(request.progress);
  if (!steps) result.warnings.push_back(steps.absence().message());
  result.rows = data_of(liveness_step_table(curve, steps, programs));
  return result;
}

Result programs(const Request& request) {
  const Programs& programs = *request.report.programs(request.progress);
  Result result{.rows = data_of(program_table(request.report.programs())), .heading_only = true};
  if (request.format == Format::Text) result.heading = outline_text(request);
  if (request.format == Format::Json) {
    const auto element = [&programs, rows = result.rows](std::size_t row) {
      Json program = row_to_json(rows, row);
      program["children"] = ids_json(programs.children({static_cast<std::uint32_t>(row)}));
      return program;
    };
    result.fuller_rows_key = "programs";
    result.fields = {
        {"control_programs", ids_json(programs.control_programs)},
        {"functions", ids_json(programs.functions)},
        {"programs", result.placeholder(LazyElements{result.rows.row_count, element})}};
  }
  return result;
}

}  // namespace tilescope::cli
