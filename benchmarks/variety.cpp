// How much the large report repeats itself, beside the real files of the corpus.

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <set>

#include "core/ranges.hpp"
#include "support/measure.hpp"

namespace tilescope::bench {
namespace {

void show_contexts(const char* title, const Path& folder) {
  const auto opened = test::open_poplar(folder);
  const DebugContexts& read = *opened->debug_contexts();
  std::set<std::string_view> names;
  std::int64_t like_the_last = 0;
  const auto kind_of = [&read](const DebugContext& context) {
    return std::tuple(context.role, read.layer_of(context), read.site_of(context).operation_type,
                      read.shape_of(context.id));
  };
  for (std::size_t index = 0; index < read.contexts.size(); ++index) {
    names.insert(read.strings[read.contexts[index].name]);
    if (index > 0 && kind_of(read.contexts[index]) == kind_of(read.contexts[index - 1]))
      ++like_the_last;
  }
  const auto count = std::ssize(read.contexts);
  fmt::print("{:16} {:8} contexts: {:.0f}% with a new name, {:.0f}% of the last one's kind\n",
             title, count, 100 * ratio(std::ssize(names), count),
             100 * ratio(like_the_last, count));
}

void show_cycle_lists(const char* title, const Path& folder) {
  const auto opened = test::open_poplar(folder);
  const Trace& trace = *opened->trace();
  std::set<CycleListId> distinct;
  std::int64_t exchanges = 0;
  std::int64_t changes = 0;
  for (const ExecutedId id : trace.step_ids()) {
    if (trace.steps[id.value].kind != StepKind::Exchange) continue;
    ++exchanges;
    // A real trace has rows of zeros for an IPU that takes no part.
    for (const Trace::Slice& slice : trace.slices_of(id)) {
      const CycleList list = trace.lists[slice.cycles];
      if (list.header().largest == 0) continue;
      distinct.insert(slice.cycles);
      Cycles last = list[0];
      list.for_each_run(trace.tiles_per_ipu, [&](std::size_t, std::size_t, Cycles cycles) {
        if (std::exchange(last, cycles) != cycles) ++changes;
      });
    }
  }
  fmt::print(
      "{:16} {:8} exchanges: {:.0f}% with new cycles, which change {:.0f} times from tile to "
      "tile\n",
      title, exchanges, 100 * ratio(std::ssize(distinct), exchanges), ratio(changes, exchanges));
}

}  // namespace

TEST_CASE("The large report, beside real ones", "[variety]") {
  show_contexts("large", report("large"));
  show_contexts("firehose-qr", test::corpus("firehose-qr"));
  show_cycle_lists("large", report("large"));
  for (const char* name :
       {"cluster-260", "cluster-291", "cluster-1633", "inference-914", "inference-1385"})
    show_cycle_lists(name, test::corpus("poplar-json") / name);
}

}  // namespace tilescope::bench
