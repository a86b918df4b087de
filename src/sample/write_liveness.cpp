#include <algorithm>

#include "sample/writers.hpp"

namespace tilescope::sample {
namespace {

constexpr std::size_t most_interfering_classes = 5000;

bool meet(const LiveRanges& a, const LiveRanges& b) {
  if (a.empty() || b.empty()) return true;
  return std::ranges::any_of(a, [&](const auto& one) {
    return std::ranges::any_of(
        b, [&](const auto& other) { return one.first < other.second && other.first < one.second; });
  });
}

}  // namespace

void write_liveness(const Plan& plan, Database& database, const Progress& progress) {
  for (std::size_t step = 0; step < plan.steps.size(); ++step)
    database.insert("depth_first_steps", {step, plan.steps[step].program, plan.steps[step].parent});
  database.insert("memory_liveness_tiles", {0, 0});
  if (plan.classes.size() <= most_interfering_classes)
    database.insert("equivalence_class_interference", {0, Blob()});
  for (std::size_t id = 1; id < plan.classes.size(); ++id) {
    progress.report("Making the sample's liveness", id, plan.classes.size());
    const LiveRanges& ranges = plan.classes[id];
    database.insert("eq_classes", {id, ranges.empty()});
    if (ranges.empty()) database.insert("eq_class_step", {id, 0, plan.steps.size()});
    for (const auto& [from, to] : ranges) database.insert("eq_class_step", {id, from, to});
    // The table is quadratic, so a large sample goes without.
    if (plan.classes.size() > most_interfering_classes) continue;
    Values others;
    for (std::size_t other = 1; other < plan.classes.size(); ++other) {
      if (meet(ranges, plan.classes[other])) others.push_back(static_cast<std::int64_t>(other));
    }
    database.insert("equivalence_class_interference", {id, varints(others)});
  }
}

}  // namespace tilescope::sample
