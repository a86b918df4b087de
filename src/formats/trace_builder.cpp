#include "formats/trace_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats {

std::optional<StepKind> kind_of_step(std::string_view type, std::string_view sync_type) {
  if (type == "OnTileExecute") return StepKind::Compute;
  if (type == "DoExchange") return StepKind::Exchange;
  if (type == "GlobalExchange") return StepKind::GlobalExchange;
  if (type == "StreamCopy" || type == "StreamCopyMid") return StepKind::StreamCopy;
  if (type == "CodeCopy") return StepKind::CodeCopy;
  // Inferred: they are the syncs that a JSON trace has on either side of a stream copy.
  if (type == "StreamCopyBegin" || type == "StreamCopyEnd") return StepKind::ExternalSync;
  if (type != "Sync" && type != "SyncAns" && type != "Sans") return std::nullopt;
  return sync_type.empty() || sync_type == "Internal" ? StepKind::InternalSync
                                                      : StepKind::ExternalSync;
}

TraceBuilder::TraceBuilder(std::string path, std::uint32_t ipus, std::uint32_t tiles_per_ipu)
    : path_(std::move(path)),
      trace_{.ipus = ipus, .tiles_per_ipu = tiles_per_ipu},
      clocks_(ipus, TileClocks(tiles_per_ipu)),
      latest_ends_(ipus) {}

Trace::Step& TraceBuilder::add_step(std::string_view type, std::string_view sync_type,
                                    std::string_view name) {
  const StepKind kind = kind_of_step(type, sync_type).value_or(StepKind::Other);
  return trace_.steps.emplace_back(
      Trace::Step{.type = types_.intern(trace_.strings, type),
                  .name = trace_.strings.intern(name),
                  .kind = kind,
                  .peer = kind == StepKind::StreamCopy ? Peer::Host : Peer::None,
                  .sits_out = type == "SyncAns",
                  .first_slice = static_cast<std::uint32_t>(trace_.slices.size())});
}

void TraceBuilder::append_slice(IpuId ipu, CycleListId cycles, Cycles end) {
  if (end > longest_trace)
    throw_unreadable(path_, "its trace is longer than 2^42 cycles, the limit");
  trace_.slices.push_back({ipu, cycles});
  ++trace_.steps.back().slice_count;
  trace_.cycles = std::max(trace_.cycles, end);
}

CycleList::StartsAndEnds TraceBuilder::add_slice(IpuId ipu, CycleListId cycles) {
  const CycleList::StartsAndEnds passage =
      clocks_[ipu.value].advance(trace_.lists, cycles, is_sync(trace_.steps.back().kind));
  append_slice(ipu, cycles, passage.latest_end);
  return passage;
}

void TraceBuilder::add_stored_slice(IpuId ipu, CycleListId cycles,
                                    const CycleList::StartsAndEnds& times) {
  append_slice(ipu, cycles, times.latest_end);
  trace_.stored_times.push_back(times);
  latest_ends_[ipu.value] = std::max(latest_ends_[ipu.value], times.latest_end);
}

Cycles TraceBuilder::clock_of(IpuId ipu) {
  if (!trace_.has_tile_cycles()) return latest_ends_[ipu.value];
  return std::ranges::min(clocks_[ipu.value].by_tile(trace_.lists));
}

void TraceBuilder::check_end(const CycleList::StartsAndEnds& computed,
                             std::optional<Cycles> stored) {
  if (computed.latest_end == 0 || !stored) return;
  ++checked_;
  latest_stored_end_ = std::max(latest_stored_end_, *stored);
  if (computed.latest_end != *stored) ++different_;
}

void TraceBuilder::warn_of_unknown_types() {
  constexpr std::size_t most_named = 5;
  std::set<std::string_view> types;
  std::int64_t steps = 0;
  for (ExecutedId id; id.value < trace_.steps.size(); ++id.value) {
    if (trace_.steps[id.value].kind != StepKind::Other) continue;
    // Control flow that takes no cycles changes no figure.
    const bool takes_cycles = std::ranges::any_of(
        trace_.slices_of(id),
        [&](const Trace::Slice& slice) { return trace_.lists[slice.cycles].header().largest > 0; });
    if (!takes_cycles) continue;
    ++steps;
    if (types.size() < most_named) types.insert(trace_.strings[trace_.steps[id.value].type]);
  }
  if (steps == 0) return;
  trace_.warnings.push_back(
      fmt::format("{}: the type of {} is not known ({}). Their cycles are counted as 'other'.",
                  path_, format_count(steps, "step"), fmt::join(types, ", ")));
}

void TraceBuilder::mark_stream_syncs() {
  std::vector<Trace::Step>& steps = trace_.steps;
  const auto is_at = [&](std::size_t index, StepKind kind) {
    return index < steps.size() && steps[index].kind == kind;
  };
  // The copies that come next, and last. Other tiles' steps may lie between a copy and its syncs.
  std::size_t next_copy = 0;
  Peer last_peer = Peer::Host;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    Trace::Step& step = steps[index];
    if (step.kind == StepKind::StreamCopy) last_peer = step.peer;
    if (step.kind != StepKind::ExternalSync || step.peer != Peer::None) continue;
    const std::string_view type = trace_.strings[step.type];
    const bool is_plain = !type.starts_with("StreamCopy");
    if (is_plain && is_at(index + 1, StepKind::GlobalExchange)) continue;
    if (type == "StreamCopyBegin" || (is_plain && is_at(index + 1, StepKind::StreamCopy))) {
      next_copy = std::max(next_copy, index);
      while (next_copy < steps.size() && !is_at(next_copy, StepKind::StreamCopy)) ++next_copy;
      step.peer = next_copy < steps.size() ? steps[next_copy].peer : Peer::Host;
    } else if (!is_plain || is_at(index - 1, StepKind::StreamCopy)) {
      step.peer = last_peer;
    }
  }
}

Trace TraceBuilder::finish() {
  // A few steps of real version 1.1 traces differ.
  if (different_ * 100 > checked_) {
    trace_.warnings.push_back(fmt::format(
        "{}: for {} of {} steps, the sum of the tiles' cycles does not end where the file says "
        "that the step ends. The timeline and the ledger use those sums, and may be wrong.",
        path_, different_, checked_));
  }
  if (!trace_.defect && lacks_steps(latest_stored_end_, trace_.cycles)) {
    trace_.defect = {.file = path_,
                     .cause = "its steps' cycles add up to less than it says that they end at",
                     .remedy = "Copy or capture it again."};
  }
  warn_of_unknown_types();
  mark_stream_syncs();
  const ExecutedId covered = trace_.runs.empty() ? ExecutedId() : trace_.runs.back().end;
  if (covered.value < trace_.steps.size())
    trace_.runs.push_back({{}, covered, {static_cast<std::uint32_t>(trace_.steps.size())}, {}});
  trace_.lists.finish();
  return std::move(trace_);
}

}  // namespace tilescope::formats
