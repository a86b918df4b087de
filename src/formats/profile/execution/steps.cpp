#include "formats/profile/execution/steps.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/allocator.hpp"
#include "formats/profile/execution/compute_set_cycles.hpp"
#include "formats/profile/execution/plain_slices.hpp"
#include "formats/profile/execution/stored_lists.hpp"
#include "formats/profile/plain_table.hpp"

namespace tilescope::formats::profile {
namespace {

enum class TimeSource : std::uint8_t { TileCycles, StoredFigures };
enum class Outcome : std::uint8_t { Read, NoRows, ListNotWritten, ListNotCaptured };

/// A row of the table of steps. Its texts are valid until the next row.
struct StepRow {
  std::int64_t id = 0;
  std::optional<ProgramId> program;
  std::string_view type;
  std::string_view sync_type;
};

/// Ends the reading of steps before their last.
class LacksList : public std::exception {};

/// `Slices` is a Query or PlainSlices.
template <TimeSource Source, typename Slices>
class StepReader {
 public:
  StepReader(Reader& reader, const Programs* programs, TraceBuilder& builder)
      : reader_(reader),
        programs_(programs),
        builder_(builder),
        origins_(reader.target().ipus),
        compute_sets_(reader),
        slices_(open_slices(reader)),
        lists_(reader, builder.trace().lists),
        names_(programs == nullptr ? 0 : programs->programs.size()) {
    if (!reader.has("program_type_sync")) return;
    for (Query row = reader.select("program_type_sync", {"id", "sync_type"}); row.next();)
      sync_types_[row.index(0)] = row.text(1);
  }

  void start_run(const Trace::Run& run) { origins_.start_run(run); }

  /// Adds the step, unless a list that it needs is missing.
  Outcome read(const StepRow& step_row) {
    const Description step = describe(step_row);
    parts_.clear();
    bool has_rows = false;
    for (; has_slice_of(step_row.id); has_slice_ = slices_.next()) {
      has_rows = true;
      const IpuId ipu{slices_.index(IpuColumn, reader_.target().ipus)};
      const bool names_list = lists_.has_any() && !slices_.is_null(ListColumn);
      if (!names_list && slices_.optional_integer(CyclesColumn) == 0) continue;
      std::optional<CycleListId> cycles =
          names_list ? lists_.find(slices_.integer(ListColumn)) : list_of_compute_set(step, ipu);
      if constexpr (Source == TimeSource::StoredFigures) {
        if (!cycles) cycles = stored_totals(step);
      }
      if (!cycles) return names_list ? Outcome::ListNotWritten : Outcome::ListNotCaptured;
      parts_.push_back({ipu, *cycles, stored_times(ipu)});
    }
    Trace::Step& added = builder_.add_step(step.type, step.sync_type, {});
    added.program = step.program;
    if (step.program && step.has_programs_name) added.name = name_of(*step.program);
    for (const Part& part : parts_) add(part);
    return has_rows ? Outcome::Read : Outcome::NoRows;
  }

  /// Plain slices are known to be in order only when the last has been seen.
  void finish() {
    if constexpr (std::is_same_v<Slices, PlainSlices>) {
      while (slices_.next()) reader_.progress().throw_if_cancelled();
    }
  }

 private:
  struct Description {
    std::string_view type;
    std::string_view sync_type;
    bool has_programs_name = false;
    std::optional<ProgramId> program;
  };
  struct Part {
    IpuId ipu;
    CycleListId cycles;
    /// With cycles by tile, only the latest end is read.
    std::optional<CycleList::StartsAndEnds> times;
  };

  /// Steps are asked for in order, so one pass over their slices does, without a search for each.
  bool has_slice_of(std::int64_t step) {
    if (!has_slice_) {
      if constexpr (std::is_same_v<Slices, Query>) slices_.bind({step});
      has_slice_ = slices_.next();
    }
    while (*has_slice_ && slices_.any_integer(StepIdColumn) < step) has_slice_ = slices_.next();
    return *has_slice_ && slices_.any_integer(StepIdColumn) == step;
  }

  static Slices open_slices(Reader& reader) {
    if constexpr (std::is_same_v<Slices, PlainSlices>) {
      return PlainSlices(reader);
    } else {
      return reader.select(
          "steps_by_ipu", Source == TimeSource::TileCycles ? tile_cycle_columns() : slice_columns(),
          "WHERE step_id >= ? AND ipu >= 0 ORDER BY step_id, ipu");
    }
  }

  /// steps.type is marked for removal, so without it the program gives the type. A sync can carry
  /// the program that it precedes.
  Description describe(const StepRow& row) {
    Description step{row.type, row.sync_type, {}, row.program};
    if (programs_ == nullptr || (step.program && step.program->value >= programs_->programs.size()))
      step.program.reset();
    if (step.program) {
      const Program& program = (*programs_)[*step.program];
      if (program.kind == ProgramKind::Sync && step.sync_type.empty())
        step.sync_type = sync_types_[program.kind_index.value_or(0)];
      step.has_programs_name = step.type != "Sync";
      if (step.type.empty()) step.type = programs_->type(*step.program);
    }
    if (step.type.empty()) step.type = row.program ? "Unknown" : "Sync";
    return step;
  }

  StringId name_of(ProgramId program) {
    StringId& name = names_[program.value];
    if (name.value == 0) name = builder_.trace().strings.intern(programs_->name(program));
    return name;
  }

  /// A compute set's list is of one execution, so it is used only where it has this one's length.
  std::optional<CycleListId> list_of_compute_set(const Description& step, IpuId ipu) {
    if (!step.program || step.type != "OnTileExecute") return std::nullopt;
    const std::optional<ComputeSetId> compute_set = (*programs_)[*step.program].compute_set;
    const Values ids = compute_set ? compute_sets_.list_ids(*compute_set) : Values();
    if (ipu.value >= ids.size()) return std::nullopt;
    const std::optional<CycleListId> found = lists_.find(ids[ipu.value]);
    if (found &&
        builder_.trace().lists[*found].header().largest == slices_.optional_integer(CyclesColumn))
      return found;
    return std::nullopt;
  }

  CycleListId stored_totals(const Description& step) {
    const std::uint32_t tiles = reader_.target().tiles_per_ipu;
    const Cycles largest = slices_.integer(CyclesColumn);
    const Cycles active = slices_.integer(ActiveTilesColumn, 0, tiles);
    Cycles sum =
        std::llround(slices_.fraction(BalanceColumn) * tiles * static_cast<double>(largest));
    // JSON traces store no balance for a sync, so a profile's is used only if the means bear it
    // out.
    if (is_sync(kind_of_step(step.type, step.sync_type).value_or(StepKind::Other))) {
      const Cycles from_means =
          active * (slices_.integer(ToMeanColumn) - slices_.integer(FromMeanColumn));
      if (std::abs(sum - from_means) > active) sum = from_means;
    }
    return builder_.trace().lists.add_totals(largest, std::clamp<Cycles>(sum, 0, largest * active),
                                             static_cast<std::uint32_t>(active));
  }

  std::optional<CycleList::StartsAndEnds> stored_times(IpuId ipu) {
    if (Source == TimeSource::TileCycles &&
        (slices_.is_null(BaseColumn) || slices_.is_null(ToMaxColumn)))
      return std::nullopt;
    const Cycles base = slices_.integer(BaseColumn, 0, latest_stored_cycle);
    if (origins_.is_undecided(ipu)) origins_.decide(ipu, base, builder_.clock_of(ipu));
    const auto at = [&](SliceColumn column) {
      return std::max<Cycles>(
          0, base - origins_.shift(ipu) + slices_.integer(column, 0, latest_stored_cycle));
    };
    const Cycles end = at(ToMaxColumn);
    if (Source == TimeSource::TileCycles) return CycleList::StartsAndEnds{.latest_end = end};
    const Cycles start = std::min(at(FromMinColumn), end);
    if constexpr (Source == TimeSource::StoredFigures) {
      if (end - start < slices_.integer(CyclesColumn))
        slices_.fail(CyclesColumn, "is longer than the time from its step's start to its end");
    }
    return CycleList::StartsAndEnds{start, std::clamp(at(FromMaxColumn), start, end),
                                    std::clamp(at(ToMinColumn), start, end), end};
  }

  void add(const Part& part) {
    if (Source == TimeSource::StoredFigures) {
      builder_.add_stored_slice(part.ipu, part.cycles, *part.times);
      return;
    }
    const CycleList::StartsAndEnds computed = builder_.add_slice(part.ipu, part.cycles);
    if (part.times) builder_.check_end(computed, part.times->latest_end);
  }

  Reader& reader_;
  const Programs* programs_;
  TraceBuilder& builder_;
  RunOrigins origins_;
  ComputeSetCycles compute_sets_;
  Slices slices_;
  /// Whether `slices_` is on a row. Empty before the first step.
  std::optional<bool> has_slice_;
  StoredLists lists_;
  std::vector<Part> parts_;
  /// By ProgramId, in the trace's strings.
  std::vector<StringId> names_;
  std::unordered_map<std::uint32_t, std::string> sync_types_;
};

/// Empty when `Source` is cycles by tile, and a step was captured without them.
template <TimeSource Source, typename Slices>
std::optional<ReadSteps> read_from(Reader& reader, const Programs* programs,
                                   const std::vector<StoredRun>& runs) {
  const Target& target = reader.target();
  ReadSteps result{TraceBuilder(reader.path(), target.ipus, target.tiles_per_ipu)};
  if (!reader.has("steps") || !reader.last_rowid("steps")) return result;
  std::vector<Trace::Step>& steps = result.builder.trace().steps;
  // A damaged file may claim any last id.
  const auto expected = static_cast<std::size_t>(
      std::clamp<std::int64_t>(reader.last_rowid("steps").value_or(0) + 1, 0, 1 << 24));
  reserve_to_fill(steps, expected);
  reserve_to_fill(result.builder.trace().slices, expected);
  StepReader<Source, Slices> step_reader(reader, programs, result.builder);
  ScanProgress scan(reader, "steps", "Reading the trace");
  auto next_run = runs.begin();
  std::size_t whole_steps = 0;
  Outcome outcome = Outcome::Read;
  const auto add_step = [&](const auto& row) {
    const StepRow step{row.any_integer(0), row.template optional_id<ProgramId>(1), row.view(2),
                       row.view(3)};
    scan.at(step.id);
    for (; next_run != runs.end() && next_run->run.first.value <= steps.size(); ++next_run)
      step_reader.start_run(next_run->run);
    outcome = step_reader.read(step);
    if (outcome == Outcome::ListNotCaptured || outcome == Outcome::ListNotWritten)
      throw LacksList();
    // Control flow may have no rows, since it takes no cycles of its own.
    const bool whole = outcome == Outcome::Read || steps.back().kind == StepKind::Other;
    if (outcome == Outcome::Read || (whole && !result.cut_short)) whole_steps = steps.size();
    if (!whole) result.cut_short = true;
  };
  try {
    for_each_row(reader, "steps", {"id", "program?", "type?", "sync_type?"}, {"id"}, add_step);
  } catch (const LacksList&) {
    if (outcome == Outcome::ListNotCaptured) return std::nullopt;
    result.cut_short = true;
  }
  step_reader.finish();
  steps.resize(whole_steps);
  return result;
}

std::optional<ReadSteps> read_with_tile_cycles(Reader& reader, const Programs* programs,
                                               const std::vector<StoredRun>& runs) {
  try {
    return read_from<TimeSource::TileCycles, PlainSlices>(reader, programs, runs);
  } catch (const NotPlain&) {
    return read_from<TimeSource::TileCycles, Query>(reader, programs, runs);
  }
}

}  // namespace

const std::vector<std::string_view>& slice_columns() {
  static const std::vector<std::string_view> columns{"step_id",
                                                     "ipu",
                                                     "tile_cycles_id?",
                                                     "cycles_base?",
                                                     "active_cycles_to_max?",
                                                     "cycles?",
                                                     "active_cycles_to_mean",
                                                     "active_cycles_to_min",
                                                     "active_cycles_from_max",
                                                     "active_cycles_from_mean",
                                                     "active_cycles_from_min",
                                                     "active_tiles",
                                                     "tile_balance",
                                                     "active_tile_balance"};
  return columns;
}

std::vector<std::string_view> tile_cycle_columns() {
  return {slice_columns().begin(), slice_columns().begin() + CyclesColumn + 1};
}

ReadSteps read_executed_steps(Reader& reader, const Programs* programs,
                              const std::vector<StoredRun>& runs) {
  try {
    if (std::optional<ReadSteps> steps = read_with_tile_cycles(reader, programs, runs))
      return std::move(*steps);
    return *read_from<TimeSource::StoredFigures, Query>(reader, programs, runs);
  } catch (const Unavailable& error) {
    // It has steps, so a table that they need is not merely left out: the run cannot be read.
    Absence absence = error.absence();
    absence.kind = Absence::Kind::Unreadable;
    throw Unavailable(absence);
  }
}

}  // namespace tilescope::formats::profile
