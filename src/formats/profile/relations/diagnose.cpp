#include "formats/profile/relations/diagnose.hpp"

#include <sqlite3.h>

#include "core/ranges.hpp"
#include "formats/profile/context_references.hpp"
#include "formats/profile/parallel_readers.hpp"
#include "formats/profile/relations/checker.hpp"
#include "formats/profile/variables.hpp"

namespace tilescope::formats::profile {

namespace {

std::vector<TableSchema> check_tables(Reader& reader, Checker& checker) {
  std::vector<TableSchema> tables;
  const Tally readable = checker.declare("file.tables", "Every table can be read to its end");
  for (const auto& entry : reader.profile().tables) {
    TableSchema& table = tables.emplace_back(entry.first, entry.second);
    readable.guard([&] {
      table.rows = reader.count_rows(table.name);
      readable.expect(true, "");
    });
  }
  return tables;
}

void check_debug_ids(Reader& reader, const Part<DebugContexts>& contexts, Checker& checker) {
  checker.check("debug.ids", "Debug ids name contexts of the right kind and name in debug.cbor",
                [&](const Tally& tally) {
                  const auto of_variables =
                      Part<VariableContexts>::from([&] { return read_variable_contexts(reader); });
                  const ContextAgreement agreement =
                      compare_contexts(reader, *contexts, of_variables);
                  if (agreement.references == 0) return;
                  tally.expect(agreement.dangling == 0, "{} of {} ids are not in debug.cbor",
                               agreement.dangling, agreement.references);
                  tally.expect(agreement.different == 0, "{} of {} contexts differ",
                               agreement.different, agreement.recognisable);
                });
}

}  // namespace

Diagnosis diagnose(Reader& reader, const Part<DebugContexts>& contexts) {
  Diagnosis diagnosis{.sqlite_version = sqlite3_libversion()};
  // The groups are independent. Their relations are listed in one order however they were tested.
  const std::vector<std::function<void(Reader&, Checker&)>> groups{
      [&](Reader& own, Checker& checker) { diagnosis.tables = check_tables(own, checker); },
      check_encodings,
      check_tiles,
      check_liveness,
      check_programs,
      check_execution,
      [&](Reader& own, Checker& checker) { check_debug_ids(own, contexts, checker); }};
  std::vector<Checker> checkers(groups.size());
  read_in_parallel(reader, groups.size(),
                   [&](Reader& own, std::size_t group) { groups[group](own, checkers[group]); });
  for (const Checker& checker : checkers) append(diagnosis.relations, checker.results());
  return diagnosis;
}

}  // namespace tilescope::formats::profile
