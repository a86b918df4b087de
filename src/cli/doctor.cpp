#include <fmt/format.h>

#include "cli/commands.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/report_tables.hpp"

namespace tilescope::cli {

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
  result.rows = data_of(relation_table(*diagnosis));
  return result;
}

}  // namespace tilescope::cli
