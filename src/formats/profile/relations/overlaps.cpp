#include "formats/profile/relations/overlaps.hpp"

#include <algorithm>
#include <map>

namespace tilescope::formats::profile {
namespace {

struct Placed {
  Bytes offset = 0;
  Bytes end = 0;
  EqClassId eq_class;
  VariableId id;
};

/// Goes up through the addresses. The pairs grow with the square of the variables that take turns
/// at one address, so this does not visit them.
bool any_live_together(const Liveness& liveness, std::span<const Placed> by_offset) {
  struct Use {
    StepId from;
    Bytes end = 0;
  };
  // Disjoint ranges of steps, by where they end, each with the last variable that is live in it.
  std::map<StepId, Use> uses;
  for (const Placed& variable : by_offset) {
    for (const StepRange& range : liveness.ranges(variable.eq_class)) {
      auto use = uses.upper_bound(range.from);
      for (; use != uses.end() && use->second.from < range.to; use = uses.erase(use)) {
        if (use->second.end > variable.offset) return true;
      }
      uses.emplace_hint(use, range.to, Use{range.from, variable.end});
    }
  }
  return false;
}

/// Those after the first that share addresses with it.
std::span<const Placed> sharing_with_first(std::span<const Placed> by_offset) {
  const std::span<const Placed> rest = by_offset.subspan(1);
  return {rest.begin(), std::ranges::lower_bound(rest, by_offset.front().end, {}, &Placed::offset)};
}

}  // namespace

void test_overlaps(const Liveness& liveness, std::span<const Variable> variables,
                   const Tally& tally) {
  std::vector<Placed> by_offset;
  for (const Variable& variable : variables) {
    if (variable.size > 0)
      by_offset.push_back({variable.offset, variable.end(), variable.eq_class, variable.id});
  }
  std::ranges::sort(by_offset, {}, &Placed::offset);
  const bool any_fails = any_live_together(liveness, by_offset);
  for (std::span<const Placed> rest = by_offset; !rest.empty(); rest = rest.subspan(1)) {
    const Placed& first = rest.front();
    const std::span<const Placed> others = sharing_with_first(rest);
    if (!any_fails) {
      tally.count_holding(std::ssize(others));
      continue;
    }
    for (const Placed& other : others) {
      tally.expect(!liveness.interfere(first.eq_class, other.eq_class), "variables {} and {}",
                   first.id.value, other.id.value);
    }
  }
}

}  // namespace tilescope::formats::profile
