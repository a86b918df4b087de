#pragma once

#include "tilescope/core/table_of.hpp"
#include "tilescope/model/debug_contexts.hpp"

namespace tilescope::cli {

/// Adds `source`, which in JSON is {file, line} or null. `locate` gives an optional SourceLocation.
template <typename Row, typename Locate>
void add_source_columns(TableOf<Row>& table, const Locate& locate) {
  table.add("source.file", Unit::Text, [locate](const Row& row) {
    const std::optional<SourceLocation> source = locate(row);
    return source ? std::optional(source->file) : std::nullopt;
  });
  table.add("source.line", Unit::Id, [locate](const Row& row) {
    const std::optional<SourceLocation> source = locate(row);
    return source ? std::optional(source->line) : std::nullopt;
  });
}

/// Adds `stage` and `assigned_ipu`. `place` gives a StagePlacement.
template <typename Row, typename Place>
void add_placement_columns(TableOf<Row>& table, const Place& place) {
  table.add("stage", Unit::Id, [place](const Row& row) { return place(row).pipeline_stage; });
  table.add("assigned_ipu", Unit::Id, [place](const Row& row) { return place(row).ipu; });
}

}  // namespace tilescope::cli
