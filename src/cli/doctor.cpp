#include <fmt/format.h>

#include "cli/commands.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::cli {
namespace {

std::string_view status_name(const RelationResult& relation) {
  if (relation.status == RelationResult::Status::Skipped) return "skipped";
  if (relation.status == RelationResult::Status::Holds) return "holds";
  return relation.relied_on ? "fails" : "differs";
}

}  // namespace

Result doctor(const Request& request) {
  const Part<Diagnosis> diagnosis = request.report.diagnose(request.progress);
  diagnosis.require();
  const Provenance& provenance = *request.report.provenance();
  const Target& target = *request.report.target();
  Result result{.rows_key = "relations", .heading_only = true, .anonymous = true};
  result.fields = {{"tilescope_version", TILESCOPE_VERSION},
                   {"sqlite_version", diagnosis->sqlite_version},
                   {"schema_version", provenance.schema_version},
                   {"poplar_version", provenance.poplar_version},
                   {"architecture", target.architecture},
                   {"tiles", target.tiles},
                   {"tables", Json::array()}};
  result.heading = printable(fmt::format(
                       "Tilescope {}, SQLite {}; profile schema {}, Poplar {}; {} with {} tiles",
                       TILESCOPE_VERSION, diagnosis->sqlite_version, provenance.schema_version,
                       provenance.poplar_version, target.architecture, target.tiles)) +
                   "\n\n";
  for (const TableSchema& table : diagnosis->tables) {
    const bool readable = table.rows >= 0;
    result.fields["tables"].push_back({{"name", table.name},
                                       {"rows", readable ? Json(table.rows) : Json()},
                                       {"columns", table.columns}});
    result.heading +=
        printable(fmt::format("{} ({}): {}", table.name,
                              readable ? format_count(table.rows, "row") : "unreadable",
                              fmt::join(table.columns, ", "))) +
        "\n";
  }

  result.heading += "\n";
  std::map<std::string_view, int> counts;
  for (const RelationResult& relation : diagnosis->relations) {
    ++counts[status_name(relation)];
    result.heading += fmt::format("{:8} {:24} {} ({})\n", status_name(relation), relation.name,
                                  relation.statement, format_count(relation.cases, "case"));
    if (relation.failures > 0)
      result.heading += fmt::format("{:34}{} failed, first: {}\n", "",
                                    format_count(relation.failures), printable(relation.detail));
    if (relation.cases == 0)
      result.heading += fmt::format("{:34}{}\n", "", printable(relation.detail));
  }
  result.heading +=
      fmt::format("\n{} hold, {} fail, {} differ without affecting any figure, {} skipped.\n",
                  counts["holds"], counts["fails"], counts["differs"], counts["skipped"]);
  result.fields["ok"] = counts["fails"] == 0;
  if (counts["fails"] > 0) result.status = ExitStatus::CheckFailed;
  result.rows = TableOf(diagnosis->relations)
                    .add("name", Unit::Text, &RelationResult::name)
                    .add("status", Unit::Text, status_name)
                    .add("statement", Unit::Text, &RelationResult::statement)
                    .add("cases", Unit::Count, &RelationResult::cases)
                    .add("failures", Unit::Count, &RelationResult::failures)
                    .add("detail", Unit::Text, &RelationResult::detail)
                    .table();
  return result;
}

}  // namespace tilescope::cli
