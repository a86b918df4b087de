#include "formats/profile/execution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "formats/trace_builder.hpp"

namespace tilescope::formats::profile {
namespace {

constexpr std::int64_t latest_cycle = std::int64_t{1} << 60;

class StepReader {
 public:
  StepReader(Reader& reader, const Programs* programs, TraceBuilder& builder)
      : reader_(reader),
        programs_(programs),
        builder_(builder),
        slices_(reader.select(
            "steps_by_ipu",
            {"step_id", "ipu", "tile_cycles_id", "cycles_base?", "active_cycles_to_max?"},
            "WHERE step_id = ? AND ipu IS NOT NULL ORDER BY ipu")),
        lists_(reader.select("cycles_by_tile", {"cycles_by_tile_rle"}, "WHERE id = ?")) {
    if (!reader.has("program_type_sync")) return;
    for (Query row = reader.select("program_type_sync", {"id", "sync_type"}); row.next();)
      sync_types_[row.index(0)] = row.text(1);
  }

  /// False for a step whose rows were never written.
  bool read(const Query& step) {
    struct Part {
      IpuId ipu;
      CycleListId cycles;
      std::optional<Cycles> end;
    };
    std::vector<Part> parts;
    for (slices_.bind({step.any_integer(0)}); slices_.next();) {
      if (slices_.is_null(2)) {
        throw_not_captured(reader_.path(), "its run has no cycles by tile",
                           "Capture the report with the engine option "
                           "debug.computeInstrumentationLevel set to tile.");
      }
      const std::optional<CycleListId> cycles = list(slices_.integer(2));
      if (!cycles) return false;
      const bool has_end = !slices_.is_null(3) && !slices_.is_null(4);
      parts.push_back({{slices_.index(1, reader_.target().ipus)},
                       *cycles,
                       has_end ? std::optional(slices_.integer(3, 0, latest_cycle) +
                                               slices_.integer(4, 0, latest_cycle))
                               : std::nullopt});
    }
    add_step(step);
    for (const Part& part : parts)
      builder_.check_end(builder_.add_slice(part.ipu, part.cycles), part.end);
    return true;
  }

 private:
  std::optional<CycleListId> list(std::int64_t id) {
    if (const auto found = known_lists_.find(id); found != known_lists_.end()) return found->second;
    if (!lists_.bind({id}).next()) return std::nullopt;
    return known_lists_[id] =
               builder_.trace().lists.add(lists_.run_lengths(0, reader_.target().tiles_per_ipu));
  }

  /// steps.type is marked for removal, so the program's own type comes first. A sync can carry
  /// the program that it precedes.
  void add_step(const Query& step) {
    std::optional<ProgramId> program = step.optional_id<ProgramId>(1);
    if (programs_ == nullptr || (program && program->value >= programs_->programs.size()))
      program.reset();
    std::string_view sync_type = step.view(3);
    if (program && (*programs_)[*program].kind == ProgramKind::Sync && sync_type.empty())
      sync_type = sync_types_[(*programs_)[*program].kind_index.value_or(0)];
    const bool own_type = program && step.view(2) != "Sync";
    const std::string_view type = own_type ? programs_->type(*program) : step.view(2);
    builder_
        .add_step(type.empty() ? "Sync" : type, sync_type,
                  own_type ? programs_->name(*program) : "")
        .program = program;
  }

  Reader& reader_;
  const Programs* programs_;
  TraceBuilder& builder_;
  Query slices_;
  Query lists_;
  std::unordered_map<std::int64_t, CycleListId> known_lists_;
  std::unordered_map<std::uint32_t, std::string> sync_types_;
};

/// Returns how many steps the runs claim.
std::int64_t read_runs(Reader& reader, Trace& trace) {
  std::int64_t claimed = 0;
  if (!reader.has("runs")) return claimed;
  const auto within = [&](std::int64_t step) {
    return ExecutedId{
        static_cast<std::uint32_t>(std::min<std::int64_t>(step, std::ssize(trace.steps)))};
  };
  for (Query row = reader.select("runs", {"id", "name?", "num_steps"}, "ORDER BY id");
       row.next();) {
    Trace::Run run{row.text(1), within(claimed), within(claimed + row.integer(2)), {}};
    claimed += row.integer(2);
    if (run.first == run.end) continue;
    if (reader.has("execution_parameters", "run")) {
      for (Query parameter =
               reader.select("execution_parameters", {"name", "value", "is_default?"},
                             fmt::format("WHERE run IS NULL OR run = {}", row.any_integer(0)));
           parameter.next();) {
        run.parameters.push_back(
            {parameter.text(0), parameter.text(1),
             parameter.is_null(2) ? std::nullopt : std::optional(parameter.integer(2) == 0)});
      }
    }
    trace.runs.push_back(std::move(run));
  }
  return claimed;
}

void read_blocks(Reader& reader, Trace& trace) {
  if (!reader.has("blocks")) return;
  constexpr std::array<const char*, 5> types{"Block", "Stream copy", "Overflow", "Anonymous block",
                                             "Block flush"};
  for (Query row =
           reader.select("blocks", {"tile", "cycles_from", "cycles_to", "block_id?", "type"},
                         "ORDER BY tile, cycles_from, cycles_to DESC");
       row.next();) {
    const std::string type =
        row.index(4) < types.size() ? types.at(row.index(4)) : "Block of type " + row.text(4);
    trace.blocks.push_back({{row.index(0, trace.tiles())},
                            row.integer(1),
                            row.integer(2, row.integer(1)),
                            row.is_null(3) ? type : type + " " + row.text(3)});
  }
}

}  // namespace

Trace read_execution(Reader& reader, const Programs* programs) {
  const Target& target = reader.target();
  TraceBuilder builder(reader.path(), target.ipus, target.tiles_per_ipu);
  Trace& trace = builder.trace();
  if (target.clock_hz.value_or(0) > 0) trace.clock_hz = static_cast<double>(*target.clock_hz);
  if (reader.has("instrumentation_settings")) {
    Query level = reader.select("instrumentation_settings", {"compute_level?"});
    trace.compute_timed_on_one_tile =
        level.next() && (level.view(0) == "Device" || level.view(0) == "IPU");
  }
  bool cut_short = false;
  if (reader.has("steps") && reader.last_rowid("steps")) {
    StepReader steps(reader, programs, builder);
    ScanProgress scan(reader, "steps", "Reading the trace");
    for (Query row =
             reader.select("steps", {"id", "program?", "type?", "sync_type?"}, "ORDER BY id");
         !cut_short && row.next();) {
      scan.at(row.any_integer(0));
      cut_short = !steps.read(row);
    }
  }
  for (; !trace.steps.empty() && trace.steps.back().slice_count == 0; cut_short = true)
    trace.steps.pop_back();
  read_blocks(reader, trace);
  if (trace.steps.empty() && trace.blocks.empty()) {
    throw_not_captured(reader.path(), "has no run",
                       "Run the program, and not only compile it, with the engine option "
                       "autoReport.all set to true. One that does not fit cannot run.");
  }
  if (read_runs(reader, trace) > std::ssize(trace.steps) || cut_short) {
    trace.warnings.push_back(fmt::format("{}: its run is cut short. The {} whole steps are shown.",
                                         reader.path(), trace.steps.size()));
  }
  return builder.finish();
}

}  // namespace tilescope::formats::profile
