#include <numeric>

#include "sample/writers.hpp"

namespace tilescope::sample {
namespace {

void write_target(const Plan& plan, Database& database) {
  const std::int64_t ipus = plan.options.ipus;
  const std::int64_t tiles = plan.tile_count();
  const std::int64_t replicas = plan.options.replicas;
  const Bytes memory = tiles * bytes_per_tile;
  // After the memory layout come the Mk2's constants, which Tilescope does not read.
  database.insert("target_info", {memory / ipus,
                                  bytes_per_tile,
                                  1'850'000'000,
                                  10,
                                  ipus * replicas,
                                  tiles * replicas,
                                  plan.options.tiles_per_ipu,
                                  memory * replicas,
                                  replicas,
                                  ipus,
                                  tiles,
                                  memory,
                                  "ipu2",
                                  "IPU",
                                  64,
                                  varints(element_offsets()),
                                  interleaved_start,
                                  varints(Values{0, interleaved_start}),
                                  base_address,
                                  2,
                                  6,
                                  4,
                                  8,
                                  4,
                                  1,
                                  600,
                                  256,
                                  5,
                                  5,
                                  10,
                                  64,
                                  4,
                                  4,
                                  4,
                                  8,
                                  4,
                                  2,
                                  16,
                                  8,
                                  16,
                                  0,
                                  16,
                                  64,
                                  262'144,
                                  65'535,
                                  4});
  for (std::uint32_t tile = 0; tile < plan.options.tiles_per_ipu; ++tile)
    database.insert("relative_sync_delay", {tile, tile / 64});
}

void write_options(const Plan& plan, Database& database) {
  struct Row {
    const char* name;
    const char* value;
    bool is_default;
  };
  const bool lowered = plan.options.lowered_variables;
  for (const Row& row : std::initializer_list<Row>{
           {"autoReport.directory", "./report", false},
           {"autoReport.outputDebugInfo", "true", false},
           {"autoReport.outputGraphProfile", "true", false},
           {"autoReport.outputLoweredVars", lowered ? "true" : "false", !lowered},
           {"autoReport.outputSerializedGraph", "false", true},
           {"debug.allowOutOfMemory", "true", false},
           {"debug.computeInstrumentationLevel", "tile", true},
           {"debug.instrumentCompute", "true", false},
           {"opt.enableInlining", "true", true},
           {"opt.internalExchangeOptimisationTarget", "cycles", true},
           {"opt.maxCompilationThreads", "0", true},
           {"profiler.format", "v3", true},
           {"profiler.includeCycleEstimates", "true", false},
           {"profiler.includeFlopEstimates", "true", false}}) {
    database.insert("compilation_parameters", {row.name, row.value, row.is_default});
  }
  if (const std::optional<std::uint32_t> replica = plan.options.replica_to_profile)
    database.insert("compilation_parameters",
                    {"profiler.replicaToProfile", std::to_string(*replica), false});
  database.insert("target_parameters", {"GatewayMode", "1", false});
  database.insert("target_parameters", {"IpuLinkDomainSize", "64", true});
  database.insert("instrumentation_settings", {1, "Tile", 1, 1});
}

void write_phases(const Plan& plan, std::int64_t variables, Database& database) {
  std::int64_t now_us = 0;
  std::int64_t weight = 0;
  for (const char* name : {"initTarget", "lowerEdges", "lowerCopies", "analyseLiveness",
                           "scheduleExchanges", "allocateVariables", "link", "writeProfile"}) {
    const auto duration_us =
        100'000 +
        (variables * static_cast<std::int64_t>(
                         1 + (mix(plan.options.seed + static_cast<std::uint64_t>(++weight)) % 24)));
    database.insert("compilation_trace", {duration_us, name, now_us});
    now_us += duration_us;
  }
  database.insert("compilation_trace", {now_us, "compileGraph", 0});
}

}  // namespace

void write_compilation(const Plan& plan, const Allocation& allocation, Database& database) {
  std::int64_t vertices = 0;
  std::int64_t edges = 0;
  for (const ComputeSet& compute_set : plan.compute_sets) {
    const Values by_tile = plan.by_tile(compute_set.vertices);
    const std::int64_t count = std::reduce(by_tile.begin(), by_tile.end());
    vertices += count;
    edges +=
        count * codelets.at(static_cast<std::size_t>(compute_set.codelet)).edge_pointer_bytes / 4;
  }
  database.insert("graph_info",
                  {plan.compute_sets.size(), edges, allocation.variable_count, vertices});
  database.insert("version_info", {3, 8, 0, 0, "graph_profile"});
  // The package hash is how Tilescope knows to label the report synthetic.
  database.insert("poplar_version", {"none: synthetic sample", "tilescope-sample", 3, 3, 0});
  database.insert("date_time", {""});
  const std::string id =
      "sample-" + std::to_string(mix(plan.options.seed +
                                     static_cast<std::uint64_t>(allocation.variable_count)));
  database.insert("compilation_info", {id});
  if (plan.options.runs > 0) database.insert("execution_info", {id});
  write_target(plan, database);
  write_options(plan, database);
  write_phases(plan, allocation.variable_count, database);
}

}  // namespace tilescope::sample
