#pragma once

#include "sample/database.hpp"
#include "sample/plan.hpp"

namespace tilescope::sample {

/// What the other tables need to know once variables have ids and addresses.
struct Allocation {
  std::int64_t variable_count = 0;
  /// Indexed by PlacementId: the ids of its lowered variables, for the program's own tensors.
  std::vector<std::vector<VariableId>> pieces;
};

/// Schema 3.8.0.
void create_schema(Database& database);
/// Variables, and every table that sums them.
Allocation write_memory(const Plan& plan, Database& database, const Progress& progress);
/// Steps, classes and their interference.
void write_liveness(const Plan& plan, Database& database, const Progress& progress);
/// Programs, compute sets, vertices and exchanges.
void write_programs(const Plan& plan, const Allocation& allocation, Database& database,
                    const Progress& progress);
/// Runs, their steps and their blocks.
void write_execution(const Plan& plan, Database& database, const Progress& progress);
/// Target, versions, options and the compiler's phases.
void write_compilation(const Plan& plan, const Allocation& allocation, Database& database);

}  // namespace tilescope::sample
