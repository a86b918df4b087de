#include "formats/profile/relations/overlaps.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory_resource>
#include <numeric>
#include <utility>

namespace tilescope::formats::profile {
namespace {

/// Goes up through the addresses. The pairs grow with the square of the variables that take turns
/// at one address, so this does not visit them.
bool any_live_together(const Liveness& liveness, std::span<const Placed> by_offset) {
  struct Use {
    StepId from;
    Bytes end = 0;
  };
  // Disjoint ranges of steps, by where they end, each with the last variable that is live in it.
  std::pmr::monotonic_buffer_resource nodes;
  std::pmr::map<StepId, Use> uses(&nodes);
  Bytes highest_end = 0;
  for (const Placed& variable : by_offset) {
    const Bytes end_of_earlier = std::exchange(highest_end, std::max(highest_end, variable.end));
    const bool meets_next =
        &variable != &by_offset.back() && (&variable + 1)->offset < variable.end;
    if (variable.offset >= end_of_earlier) {
      uses.clear();
      if (!meets_next) continue;
    }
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

/// A radix sort, from the lowest digit up. A tile's offsets have two digits, and on its thousands
/// of variables that is several times faster than comparing them.
void sort_by_offset(std::vector<Placed>& variables) {
  constexpr unsigned digit_bits = 11;
  constexpr std::size_t base = 1U << digit_bits;
  if (variables.empty()) return;
  const Bytes highest = std::ranges::max(variables, {}, &Placed::offset).offset;
  std::vector<Placed> sorted(variables.size());
  for (unsigned shift = 0; (highest >> shift) > 0; shift += digit_bits) {
    const auto digit_of = [shift](const Placed& variable) {
      return static_cast<std::size_t>(variable.offset >> shift) % base;
    };
    std::array<std::uint32_t, base> places{};
    for (const Placed& variable : variables) ++places.at(digit_of(variable));
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Placed& variable : variables) sorted[places.at(digit_of(variable))++] = variable;
    variables.swap(sorted);
  }
}

/// Those after the first that share addresses with it.
std::span<const Placed> sharing_with_first(std::span<const Placed> by_offset) {
  const std::span<const Placed> rest = by_offset.subspan(1);
  if (rest.empty() || rest.front().offset >= by_offset.front().end) return {};
  return {rest.begin(), std::ranges::lower_bound(rest, by_offset.front().end, {}, &Placed::offset)};
}

}  // namespace

std::vector<Placed> placed_by_offset(std::span<const Variable> variables) {
  std::vector<Placed> by_offset;
  by_offset.reserve(variables.size());
  for (const Variable& variable : variables) {
    if (variable.size > 0)
      by_offset.push_back({variable.offset, variable.end(), variable.eq_class, variable.id});
  }
  sort_by_offset(by_offset);
  return by_offset;
}

void test_overlaps(const Liveness& liveness, std::span<const Placed> by_offset,
                   const Tally& tally) {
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
