#include "tilescope/analysis/chrome_trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

std::string json_text(std::string_view text) {
  std::string result = "\"";
  for (const char c : printable(text))
    result.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return result + '"';
}

}  // namespace

void write_chrome_trace(const Timeline& timeline, bool synthetic, std::ostream& out) {
  const Trace& trace = *timeline.trace;
  const auto time = [per_cycle = trace.clock_hz ? 1e6 / *trace.clock_hz : 1](Cycles cycles) {
    return static_cast<double>(cycles) * per_cycle;
  };
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  for (std::uint32_t ipu = 0; ipu < trace.ipus; ++ipu) {
    out << fmt::format(
        R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":"IPU {}{}{}"}}}})",
        ipu == 0 ? "\n" : ",\n", ipu, ipu, synthetic ? " (synthetic)" : "",
        trace.clock_hz ? "" : " (1 us is 1 cycle)");
  }
  // Events on one thread may not overlap, and steps do, so each takes the first that is free.
  std::vector<std::vector<Cycles>> thread_ends(trace.ipus);
  for (ExecutedId id; id.value < trace.steps.size(); ++id.value) {
    for (const Trace::Slice& slice : trace.slices_of(id)) {
      const CycleList::Header header = trace.lists[slice.cycles].header();
      if (header.largest == 0) continue;
      const Cycles end =
          timeline.slice_times[static_cast<std::size_t>(&slice - trace.slices.data())].to;
      std::vector<Cycles>& ends = thread_ends[slice.ipu.value];
      auto thread = std::ranges::find_if(
          ends, [&](Cycles free_from) { return free_from <= end - header.largest; });
      if (thread == ends.end()) thread = ends.insert(thread, 0);
      *thread = end;
      out << fmt::format(
          ",\n"
          R"({{"ph":"X","name":{},"cat":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{"step":{},"cycles":{},"active_tiles":{}}}}})",
          json_text(trace.label(id)), json_text(trace.strings[trace.steps[id.value].type]),
          slice.ipu.value, thread - ends.begin(), time(end - header.largest), time(header.largest),
          id.value, header.largest, header.active_tiles);
    }
  }
  for (const Trace::Block& block : trace.blocks) {
    out << fmt::format(
        ",\n"
        R"({{"ph":"X","name":{},"cat":"Block","pid":{},"tid":{},"ts":{},"dur":{}}})",
        json_text(block.name), block.tile.value / trace.tiles_per_ipu, 1'000'000 + block.tile.value,
        time(block.from), time(block.to - block.from));
  }
  out << "\n]}\n";
}

}  // namespace tilescope
