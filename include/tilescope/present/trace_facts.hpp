#pragma once

#include "tilescope/analysis/trace/ledger.hpp"
#include "tilescope/present/fact.hpp"

namespace tilescope {

/// Wall and device time, the step count and the balance of compute, for steps [first, end).
std::vector<Fact> trace_facts(const Trace& trace, const Ledger& ledger, ExecutedId first,
                              ExecutedId end);
/// FLOP/s and its share of the peak, or why they are missing; and how the host's transfers overlap.
std::vector<Fact> throughput_facts(const Report& report, ExecutedId first, ExecutedId end,
                                   Cycles device_cycles, const Progress& progress = {});
/// Each cause's share of device time.
std::vector<Fact> cause_facts(const Ledger& ledger);
std::vector<Fact> step_facts(const Timeline& timeline, ExecutedId id);
/// For a trace from lightweight profiling, which has blocks and no steps.
std::vector<Fact> block_facts(const Trace& trace);

}  // namespace tilescope
