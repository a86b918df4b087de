#include "formats/trace_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tilescope/core/part.hpp"

namespace tilescope::formats {
namespace {

StepKind kind_of(std::string_view type, std::string_view sync_type) {
  if (type == "DoExchange") return StepKind::Exchange;
  if (type == "GlobalExchange") return StepKind::GlobalExchange;
  if (type == "StreamCopy" || type == "StreamCopyMid") return StepKind::StreamCopy;
  // Inferred: they are the syncs that a JSON trace has on either side of a stream copy.
  if (type == "StreamCopyBegin" || type == "StreamCopyEnd") return StepKind::ExternalSync;
  if (type != "Sync" && type != "SyncAns" && type != "Sans") return StepKind::Compute;
  return sync_type.empty() || sync_type == "Internal" ? StepKind::InternalSync
                                                      : StepKind::ExternalSync;
}

}  // namespace

TraceBuilder::TraceBuilder(std::string path, std::uint32_t ipus, std::uint32_t tiles_per_ipu)
    : path_(std::move(path)),
      trace_{.ipus = ipus, .tiles_per_ipu = tiles_per_ipu},
      clocks_(trace_.tiles()) {}

Trace::Step& TraceBuilder::add_step(std::string_view type, std::string_view sync_type,
                                    std::string_view name) {
  return trace_.steps.emplace_back(
      Trace::Step{.type = trace_.strings.intern(type),
                  .name = trace_.strings.intern(name),
                  .kind = kind_of(type, sync_type),
                  .first_slice = static_cast<std::uint32_t>(trace_.slices.size())});
}

std::optional<Cycles> TraceBuilder::add_slice(IpuId ipu, CycleListId cycles) {
  // Over half an hour on an IPU. Times the most tiles, it still fits in Cycles.
  constexpr Cycles longest_trace = Cycles{1} << 42U;
  trace_.slices.push_back({ipu, cycles});
  ++trace_.steps.back().slice_count;
  const Cycles end = trace_.lists[cycles]
                         .advance(std::span(clocks_).subspan(
                             std::size_t{ipu.value} * trace_.tiles_per_ipu, trace_.tiles_per_ipu))
                         .latest_end;
  if (end > longest_trace)
    throw_unreadable(path_, "its trace is longer than 2^42 cycles, the limit");
  trace_.cycles = std::max(trace_.cycles, end);
  return end > 0 ? std::optional(end) : std::nullopt;
}

void TraceBuilder::check_end(std::optional<Cycles> computed, std::optional<Cycles> stored) {
  if (!computed || !stored) return;
  ++checked_;
  if (*computed != *stored) ++different_;
}

Trace TraceBuilder::finish() {
  // A few steps of real version 1.1 traces differ.
  if (different_ * 100 > checked_) {
    trace_.warnings.push_back(fmt::format(
        "{}: for {} of {} steps, the sum of the tiles' cycles does not end where the file says "
        "that the step ends. The timeline and the ledger use those sums, and may be wrong.",
        path_, different_, checked_));
  }
  const ExecutedId covered = trace_.runs.empty() ? ExecutedId() : trace_.runs.back().end;
  if (covered.value < trace_.steps.size())
    trace_.runs.push_back({{}, covered, {static_cast<std::uint32_t>(trace_.steps.size())}, {}});
  return std::move(trace_);
}

}  // namespace tilescope::formats
