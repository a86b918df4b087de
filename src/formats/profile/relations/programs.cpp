#include "formats/profile/programs.hpp"

#include <algorithm>
#include <utility>

#include "formats/profile/relations/checker.hpp"

namespace tilescope::formats::profile {
namespace {

void check_links(Reader& reader, const Programs& programs, const Tally& tally) {
  tally.expect(programs.warnings.empty(), "a root, child, function or compute set does not exist");
  std::map<ProgramKind, Query> lookups;
  for (ProgramId id; id.value < programs.programs.size(); ++id.value) {
    const Program& program = programs[id];
    tally.expect(!programs.type(id).starts_with("Unknown type"),
                 "program {}: its type is not listed", id.value);
    if (program.kind == ProgramKind::Other) continue;
    if (!lookups.contains(program.kind))
      lookups.emplace(program.kind, reader.select(table_of(program.kind), {"id"}, "WHERE id = ?"));
    tally.expect(program.kind_index && lookups.at(program.kind).bind({*program.kind_index}).next(),
                 "program {}: no row in {}", id.value, table_of(program.kind));
  }
}

void check_steps(const Programs& programs, const Steps& steps, const Tally& tally) {
  std::vector<std::vector<ProgramId>> visited(steps.size());
  std::vector<StepId> stack;
  for (StepId id; id.value < steps.size(); ++id.value) {
    const Step& step = steps[id.value];
    while (!stack.empty() && stack.back() != step.parent) stack.pop_back();
    if (step.parent) {
      tally.expect(!stack.empty(), "step {} does not follow its parent", id.value);
      visited[step.parent->value].push_back(step.program);
    } else {
      const auto is_root = std::ranges::count(programs.control_programs, step.program) +
                           std::ranges::count(programs.functions, step.program);
      tally.expect(is_root > 0, "step {} has no parent and is no root", id.value);
    }
    stack.push_back(id);
  }
  for (std::size_t step = 0; step < steps.size(); ++step) {
    // No real profile with a call has been seen, so the walk may or may not enter functions.
    const bool enters_function =
        visited[step].size() == 1 && visited[step].front() == programs[steps[step].program].callee;
    tally.expect(enters_function ||
                     std::ranges::equal(visited[step], programs.children(steps[step].program)),
                 "step {} has other children than its program", step);
  }
}

void check_control_code(Reader& reader, const Programs& programs, const Tally& tally) {
  Query row = reader.select("programs", {"control_code_bytes_by_tile"}, "WHERE rowid = ?");
  // From each tile to the next: the change in what is left of a program's code.
  Values changes(reader.tile_count() + 1);
  const auto add_code_of = [&](ProgramId id, std::int64_t sign) {
    if (!row.bind({programs[id].record}).next() || row.is_null(0))
      throw_not_captured({}, "control code is not recorded");
    std::size_t tile = 0;
    for (const auto& [tiles, bytes] : row.runs(0, reader.tile_count())) {
      changes[tile] += sign * bytes;
      tile += tiles;
      changes[tile] -= sign * bytes;
    }
  };
  for (ProgramId id; id.value < programs.programs.size(); ++id.value) {
    if (programs.children(id).empty()) continue;
    reader.progress().report("Checking programs", id.value, programs.programs.size());
    add_code_of(id, 1);
    for (const ProgramId child : programs.children(id)) add_code_of(child, -1);
    Bytes left = 0;
    Bytes least = 0;
    for (Bytes& change : changes) {
      left += std::exchange(change, 0);
      least = std::min(least, left);
    }
    tally.expect(least == 0, "program {} has less than its children", id.value);
  }
}

void check_estimates(Reader& reader, const Tally& tally) {
  Query cycles =
      reader.select("compilation_cycles_by_tile", {"cycles_by_tile_rle"}, "WHERE id = ?");
  for (const ProgramKind kind :
       {ProgramKind::DoExchange, ProgramKind::GlobalExchange, ProgramKind::StreamCopy}) {
    if (!reader.has(table_of(kind))) continue;
    for (Query row = reader.select(table_of(kind),
                                   {"cycles_by_tile_ids?", "estimated_cycles_by_tile_ids?"});
         row.next();) {
      for (const std::int64_t id : row.varints(row.is_null(0) ? 1 : 0)) {
        const bool found = cycles.bind({id}).next();
        if (found) std::ignore = cycles.run_length_sum(0, reader.target().tiles_per_ipu, {});
        tally.expect(found, "{} names estimate {}", table_of(kind), id);
      }
    }
  }
}

}  // namespace

void check_programs(Reader& reader, Checker& checker) {
  const auto programs = Part<Programs>::from([&] { return read_programs(reader); });
  checker.check("programs.links",
                "Roots, children, types and each type's rows exist, without cycles",
                [&](const Tally& tally) { check_links(reader, *programs, tally); });
  checker.check(
      "programs.steps", "Steps are the pre-order walk of the program tree",
      [&](const Tally& tally) { check_steps(*programs, read_steps(reader, *programs), tally); });
  checker.check("programs.control-code", "A program's control code includes its children's",
                [&](const Tally& tally) { check_control_code(reader, *programs, tally); });
  checker.check("programs.estimates", "Cycle estimates exist, with a value for each tile of an IPU",
                [&](const Tally& tally) { check_estimates(reader, tally); });
}

}  // namespace tilescope::formats::profile
