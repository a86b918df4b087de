#include "tilescope/model/liveness.hpp"

#include <algorithm>
#include <numeric>

namespace tilescope {

Liveness::Liveness(std::uint32_t step_count, std::unordered_map<std::uint32_t, Class> classes)
    : step_count_(step_count), classes_(std::move(classes)) {
  for (auto& [id, entry] : classes_) {
    if (entry.always_live) entry.ranges = {{{0}, {step_count}}};
  }
}

const Liveness::Class& Liveness::of(EqClassId id) const {
  static const Class unknown;
  const auto found = classes_.find(id.value);
  return found == classes_.end() ? unknown : found->second;
}

bool Liveness::live_at(EqClassId id, StepId step) const {
  const std::span<const StepRange> live = ranges(id);
  const auto range = std::ranges::upper_bound(live, step, {}, &StepRange::to);
  return range != live.end() && range->from <= step;
}

bool Liveness::interfere(EqClassId a, EqClassId b) const {
  std::span<const StepRange> first = ranges(a);
  std::span<const StepRange> second = ranges(b);
  while (!first.empty() && !second.empty()) {
    if (first.front().to <= second.front().from) {
      first = first.subspan(1);
    } else if (second.front().to <= first.front().from) {
      second = second.subspan(1);
    } else {
      return true;
    }
  }
  return false;
}

void LiveBytes::add(EqClassId id, Bytes size) {
  if (liveness_->always_live(id)) {
    always_live_ += size;
    return;
  }
  for (const StepRange& range : liveness_->ranges(id)) {
    changes_[range.from.value] += size;
    changes_[range.to.value] -= size;
  }
}

std::vector<Bytes> LiveBytes::not_always_live_by_step() const {
  std::vector<Bytes> by_step(changes_.size() - 1);
  std::partial_sum(changes_.begin(), changes_.end() - 1, by_step.begin());
  return by_step;
}

}  // namespace tilescope
