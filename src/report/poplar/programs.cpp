// The parts of PoplarReport that describe programs and their steps.

#include "formats/profile/programs.hpp"

#include <set>

#include "formats/json_trace/json_trace.hpp"
#include "formats/profile/execution/execution.hpp"
#include "formats/profile/memory.hpp"
#include "report/poplar/loading.hpp"

namespace tilescope {

const Part<Liveness>& PoplarReport::liveness(const Progress& progress) const {
  return indexed_part(*this, "liveness", progress, from_profile(profile::read_liveness));
}

Part<AlwaysLive> PoplarReport::always_live(std::span<const EqClassId> classes,
                                           const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_always_live(reader, classes);
  });
}

Part<std::vector<Bytes>> PoplarReport::stored_liveness(std::optional<IpuId> ipu,
                                                       const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_stored_curve(reader, ipu, liveness(progress)->step_count());
  });
}

const Part<Programs>& PoplarReport::programs(const Progress& progress) const {
  return indexed_part(*this, "programs", progress, from_profile([this](profile::Reader& reader) {
    return client_.files().noting_warnings(profile::read_programs(reader));
  }));
}

const Part<Steps>& PoplarReport::steps(const Progress& progress) const {
  return indexed_part(*this, "steps", progress, from_profile([this](profile::Reader& reader) {
    return profile::read_steps(reader, *programs(reader.progress()));
  }));
}

Part<std::string> PoplarReport::label_at(StepId step, const Progress& progress) const {
  return read_part(
      progress, [step](profile::Reader& reader) { return profile::read_label_at(reader, step); });
}

const Part<Trace>& PoplarReport::trace(const Progress& progress) const {
  return indexed_part<StoreEntry::Lifetime::Large>(
      *this, "trace", progress, [](const PoplarReport& report, const Progress& shared) {
        OpenFiles& open = report.client_.files();
        if (report.files().find(FileKind::Trace) != nullptr)
          return open.noting_warnings(
              formats::json_trace::read_trace(open.file(FileKind::Trace), shared));
        return report.read_profile(shared, [&](profile::Reader& reader) {
          return open.noting_warnings(
              profile::read_execution(reader, report.programs(shared).get()));
        });
      });
}

const Part<ThreadBalances>& PoplarReport::thread_balances(const Progress& progress) const {
  return indexed_part(*this, "thread balances", progress,
                      [](const PoplarReport& report, const Progress& shared) {
                        if (report.files().find(FileKind::Trace) != nullptr)
                          return ThreadBalances();
                        return report.read_profile(shared, profile::read_thread_balances);
                      });
}

const Part<Instrumentation>& PoplarReport::instrumentation(const Progress& progress) const {
  if (files().find(FileKind::Trace) == nullptr)
    return kept_part("instrumentation", progress, profile::read_instrumentation);
  return stored(client_, "instrumentation", progress,
                [&](const Progress& shared) { return trace(shared)->instrumentation; });
}

const Part<Timing>& PoplarReport::timing(const Progress& progress) const {
  if (files().find(FileKind::Trace) == nullptr)
    return kept_part("timing", progress, profile::read_timing);
  return stored(client_, "timing", progress,
                [&](const Progress& shared) { return trace(shared)->timing(); });
}

namespace {

const Program& program_in(const Programs& all, ProgramId id, const profile::Reader& reader) {
  if (id.value >= all.programs.size())
    throw_not_captured(reader.path(), "has no program " + std::to_string(id.value));
  return all[id];
}

std::vector<ProgramId> programs_within(const Programs& all, std::optional<ProgramId> root,
                                       const profile::Reader& reader) {
  if (root) program_in(all, *root, reader);
  return all.within(root);
}

}  // namespace

Part<ProgramDetails> PoplarReport::program_details(ProgramId id, const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_program_details(reader, program_in(*programs(progress), id, reader));
  });
}

Part<std::vector<VariableId>> PoplarReport::program_variables(ProgramId id,
                                                              const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    return profile::read_program_variables(reader, program_in(*programs(progress), id, reader));
  });
}

Part<std::vector<ExchangeMemory>> PoplarReport::exchange_memory(Scope scope,
                                                                std::optional<ProgramId> within,
                                                                const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    const Programs& all = *programs(progress);
    return profile::read_exchange_memory(reader, all, programs_within(all, within, reader),
                                         target()->tiles_of(scope));
  });
}

Part<ExchangeByTile> PoplarReport::exchange_by_tile(ProgramId within,
                                                    const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    const Programs& all = *programs(progress);
    return profile::read_exchange_by_tile(reader, all, programs_within(all, within, reader));
  });
}

Part<std::vector<VertexGroup>> PoplarReport::vertex_groups(Scope scope,
                                                           std::optional<ProgramId> within,
                                                           const Progress& progress) const {
  return read_part(progress, [&](profile::Reader& reader) {
    if (!within) return profile::read_vertex_groups(reader, scope, std::nullopt);
    const Programs& all = *programs(progress);
    std::set<ComputeSetId> sets;
    for (const ProgramId id : programs_within(all, within, reader)) {
      if (const std::optional<ComputeSetId> set = all[id].compute_set) sets.insert(*set);
    }
    return profile::read_vertex_groups(reader, scope, std::vector(sets.begin(), sets.end()));
  });
}

Part<ComputeSet> PoplarReport::compute_set(ComputeSetId id, const Progress& progress) const {
  return read_part(progress,
                   [id](profile::Reader& reader) { return profile::read_compute_set(reader, id); });
}

Part<std::vector<VertexType>> PoplarReport::vertex_types(const Progress& progress) const {
  return read_part(progress, profile::read_vertex_types);
}

const Part<ProgramCosts>& PoplarReport::program_costs(const Progress& progress) const {
  return indexed_part(*this, "program costs", progress,
                      from_profile([this](profile::Reader& reader) {
                        return client_.files().noting_warnings(
                            profile::read_program_costs(reader, *programs(reader.progress())));
                      }));
}

const Part<std::vector<ComputeSetOperands>>& PoplarReport::compute_set_operands(
    const Progress& progress) const {
  return indexed_part(*this, "compute set operands", progress,
                      from_profile(profile::read_compute_set_operands));
}

}  // namespace tilescope
