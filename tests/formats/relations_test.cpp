#include <catch2/catch.hpp>
#include <set>

#include "present/facts/program_facts.hpp"
#include "support/made_up_runs.hpp"

namespace tilescope::test {
namespace {

using Status = RelationResult::Status;

std::set<std::string> relations_with(Status status, const Path& folder) {
  const Part<Diagnosis> diagnosis = open_poplar(folder)->diagnose();
  std::set<std::string> names;
  for (const RelationResult& relation : diagnosis->relations) {
    if (relation.status == status) names.insert(relation.name);
  }
  return names;
}

/// The one test for real and generated reports alike.
void check_every_relation_holds(const Path& folder) {
  const Part<Diagnosis> diagnosis = open_poplar(folder)->diagnose();
  CHECK(diagnosis->relations.size() == 33);
  for (const RelationResult& relation : diagnosis->relations) {
    INFO(relation.name << ": " << relation.detail);
    // These reports lack a run, or some of a run's tables.
    if (!relation.name.starts_with("run.") || relation.status != Status::Skipped)
      CHECK(relation.status == Status::Holds);
  }
}

}  // namespace

TEST_CASE("Every relation holds on the real profile") {
  check_every_relation_holds(corpus("firehose-qr"));
}

TEST_CASE("Every relation holds on generated reports") {
  sample::SampleOptions options = small_sample();
  options.ipus = GENERATE(1U, 3U, 16U);
  options.layers = options.ipus + 1;
  options.seed = GENERATE(1U, 77U);
  options.problems = options.seed == 77;
  // With problems, tensors large enough to overflow.
  if (options.problems) options.sequence_length = 512;
  const Scratch scratch;
  sample::write_sample(options, scratch.path());
  check_every_relation_holds(scratch.path());
}

TEST_CASE("No relation fails on a run with varied cycles, or on 64 IPUs") {
  sample::SampleOptions options = small_sample();
  options.ipus = options.layers = GENERATE(2U, 64U);
  options.tiles_per_ipu = options.ipus == 2 ? 200 : 8;
  options.runs = 1;
  options.accumulation_steps = 2;
  options.extra_contexts = 20;
  options.varied_cycles = true;
  const Scratch scratch;
  sample::write_sample(options, scratch.path());
  CHECK(relations_with(Status::Fails, scratch.path()).empty());
  CHECK(relations_with(Status::Holds, scratch.path()).contains("run.times"));
}

TEST_CASE("doctor counts each variable once, whether it comes from a page or from SQLite") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  // These rows go on in another page, so SQLite has to read them.
  edit_profile(
      scratch.path(),
      "UPDATE vars_info SET name_suffix = printf('%.*c', 9000, 'x') WHERE var_id % 997 = 0");
  check_every_relation_holds(scratch.path());
  const Part<Diagnosis> diagnosis = open_poplar(scratch.path())->diagnose();
  std::map<std::string, std::int64_t> cases;
  for (const RelationResult& relation : diagnosis->relations) cases[relation.name] = relation.cases;
  CHECK(cases["memory.total"] == 1472);
  CHECK(cases["memory.alignment"] == 50'409);
  CHECK(cases["memory.id-order"] == 51'880);
  CHECK(cases["liveness.classes"] == 51'880);
}

TEST_CASE("Every relation holds on the demo") {
  const Scratch scratch;
  sample::write_sample(sample::demo_options(), scratch.path());
  check_every_relation_holds(scratch.path());
  CHECK(query_one(scratch.path(),
                  "SELECT count(*) FROM memory_by_tile WHERE total_including_gaps > 638976") == 4);
}

TEST_CASE("Each relation fails when the real profile is changed to break it") {
  const auto [relation, change] = GENERATE(table<std::string, std::string>({
      {"blobs.decode", "UPDATE vertex_instances SET instances_by_tile = x'8a80' WHERE rowid = 1"},
      {"blobs.variable-ids", "UPDATE exchange_regions SET var_id = 999999 WHERE rowid = 1"},
      {"target.layout", "UPDATE target_info SET memoryRegionsOffsets = x'8081'"},
      {"memory.total", "UPDATE memory_by_tile SET total = total + 1 WHERE tile = 9"},
      {"memory.highest", "UPDATE memory_by_tile SET total_including_gaps = 5 WHERE tile = 9"},
      {"memory.categories", "UPDATE vars_info SET category = 3 WHERE var_id = 0"},
      {"memory.alignment", "UPDATE vars_info SET alignment = 7 WHERE var_id = 0"},
      {"memory.constraints", "UPDATE vars_info SET element_constraints = NULL WHERE var_id = 0"},
      {"memory.constraints", "UPDATE vars_info SET offset = 20000 WHERE var_id = 0"},
      {"memory.allocation-order",
       "UPDATE allocation_order_by_tile SET \"order\" = x'81' WHERE tile = 3"},
      {"memory.id-order", "UPDATE vars_info SET var_id = 60000 WHERE var_id = 154"},
      {"memory.region-sums",
       "UPDATE memory_by_tile SET interleaved_including_gaps = 8 WHERE tile = 2"},
      {"liveness.overlaps", "UPDATE vars_info SET offset = 16384 WHERE var_id = 2"},
      {"liveness.always-live", "UPDATE eq_classes SET is_always_live = 0 WHERE id = 12"},
      {"liveness.tile-peaks",
       "UPDATE memory_by_tile SET not_always_live_max_bytes = 1 WHERE tile = 1471"},
      {"liveness.curves", "UPDATE eq_class_step SET step_id_to = 109 WHERE eq_class_id = 45"},
      {"liveness.classes", "UPDATE vars_info SET equivalence_class = 0 WHERE var_id = 0"},
      {"liveness.interference",
       "UPDATE equivalence_class_interference SET interference_class_ids = x'84' WHERE class_id = "
       "4"},
      {"liveness.groups", "DELETE FROM var_bytes_by_eq_class WHERE tile = 7"},
      {"programs.links", "UPDATE programs SET variant_index = 99 WHERE id = 9"},
      {"programs.steps", "UPDATE depth_first_steps SET parent_step_id = 0 WHERE id = 38"},
      {"programs.control-code",
       "UPDATE programs SET control_code_bytes_by_tile = x'178080' WHERE id = 0"},
      {"programs.estimates", "DELETE FROM compilation_cycles_by_tile WHERE id = 2"},
      {"debug.ids", "UPDATE compute_sets SET debug_id = 1 WHERE compute_set = 4"},
  }));
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  edit_profile(scratch.path(), change);
  INFO(change);
  CHECK(relations_with(Status::Fails, scratch.path()).contains(relation));
}

TEST_CASE("A run's arithmetic holds on runs that another program wrote") {
  const std::string name = GENERATE("plain", "twice", "slower", "code-copy", "no-tile-cycles");
  const Scratch scratch;
  write_run_case(name, scratch.path());
  check_every_relation_holds(scratch.path());
  const std::set<std::string> holding = relations_with(Status::Holds, scratch.path());
  CHECK(holding.contains("run.balances"));
  CHECK(holding.contains("run.times") == (name != "no-tile-cycles"));
}

TEST_CASE("doctor finds the step whose stored balance is wrong") {
  const Scratch scratch;
  write_run_case("wrong-balance", scratch.path());
  const CliRun run = run_cli({"doctor", scratch.path()});
  CHECK(run.status == 1);
  CHECK_THAT(run.out,
             Catch::Contains("1 failed, first: step 5 on IPU 0: stored tile_balance 0.01") &&
                 !Catch::Contains(scratch.path()));
}

TEST_CASE("Each relation of a run fails when the run is changed to break it") {
  const auto [relation, change] = GENERATE(table<std::string, std::string>({
      {"run.compilation", "INSERT INTO execution_info VALUES ('another')"},
      {"run.steps", "UPDATE runs SET num_steps = 53"},
      {"run.cycles", "UPDATE steps_by_ipu SET cycles = 1216 WHERE step_id = 1"},
      {"run.active-tiles", "UPDATE steps_by_ipu SET active_tiles = 63 WHERE step_id = 1"},
      {"run.balances", "UPDATE steps_by_ipu SET active_tile_balance = 0.9 WHERE step_id = 1"},
      {"run.times", "UPDATE steps_by_ipu SET active_cycles_from_min = 1 WHERE step_id = 1"},
      {"run.totals", std::string(add_stored_totals) +
                         "UPDATE execution_cycle_totals SET tile_cycles_compute = 7"},
      {"run.counters", "UPDATE runs SET start_cycles_by_ipu = x'80', end_cycles_by_ipu = x'e4'"},
      // Compute set 0 takes 1,064 cycles, and list 3 is of 572.
      {"run.compute-sets", "INSERT INTO compute_set_cycles_by_tile VALUES (0, x'83')"},
  }));
  const Scratch scratch;
  write_run_case("plain", scratch.path());
  edit_profile(scratch.path(), change);
  CHECK(relations_with(Status::Fails, scratch.path()) == std::set{relation});
}

TEST_CASE("Totals that SQL sums from the stored figures hold") {
  const Scratch scratch;
  write_run_case(GENERATE("plain", "no-tile-cycles"), scratch.path());
  edit_profile(scratch.path(), add_stored_totals);
  CHECK(relations_with(Status::Holds, scratch.path()).contains("run.totals"));
}

TEST_CASE("Relations about missing tables are skipped and do not fail") {
  const Scratch scratch;
  copy_corpus("firehose-qr", scratch.path());
  edit_profile(scratch.path(), "DROP TABLE vars_info; DROP TABLE eq_classes");
  CHECK(relations_with(Status::Fails, scratch.path()).empty());
  CHECK(relations_with(Status::Skipped, scratch.path()).contains("memory.total"));
}

}  // namespace tilescope::test
