#pragma once

#include <algorithm>
#include <bit>

#include "tilescope/model/liveness.hpp"

namespace tilescope {

/// The peak of one tile's variables, at a cost that follows their number and not that of the steps.
class LivePeak {
 public:
  explicit LivePeak(const Liveness& liveness)
      : liveness_(&liveness),
        changes_(std::size_t{liveness.step_count()} + 1),
        touched_((changes_.size() + 63) / 64) {}

  void add(EqClassId id, Bytes size) { add_over(liveness_->ranges(id), size); }

  void add_over(std::span<const StepRange> ranges, Bytes size) {
    for (const StepRange& range : ranges) add_range(range, size);
  }

  void add_range(StepRange range, Bytes size) {
    change(range.from.value, size);
    change(range.to.value, -size);
  }

  /// With `forget`, it is then ready for another tile.
  Bytes measure(bool forget) {
    Bytes peak = 0;
    for_each_level(forget, [&peak](StepId, Bytes live) { peak = std::max(peak, live); });
    return peak;
  }

  /// Calls `visit(step, live bytes)` for each step at which a variable starts or ends, in order.
  template <typename Visit>
  void for_each_level(bool forget, Visit visit) {
    Bytes live = 0;
    for (std::size_t word = 0; word < touched_.size(); ++word) {
      for (std::uint64_t bits = touched_[word]; bits != 0; bits &= bits - 1) {
        const std::size_t step = (word * 64) + static_cast<std::size_t>(std::countr_zero(bits));
        visit(StepId{static_cast<std::uint32_t>(step)}, live += changes_[step]);
        if (forget) changes_[step] = 0;
      }
      if (forget) touched_[word] = 0;
    }
  }

 private:
  void change(std::uint32_t step, Bytes size) {
    changes_[step] += size;
    touched_[step / 64] |= std::uint64_t{1} << (step % 64);
  }

  const Liveness* liveness_;
  std::vector<Bytes> changes_;
  std::vector<std::uint64_t> touched_;
};

}  // namespace tilescope
