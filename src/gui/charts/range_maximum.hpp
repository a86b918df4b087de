#pragma once

#include <cstdint>
#include <vector>

namespace tilescope::gui {

/// Finds the largest of any run of values in logarithmic time, so that a chart costs what its
/// pixels cost and the one tall value in a pixel is never lost.
class RangeMaximum {
 public:
  RangeMaximum() = default;
  explicit RangeMaximum(std::vector<std::int64_t> values)
      : values_(std::move(values)), winners_(values_.size()) {
    for (std::size_t node = winners_.size(); node-- > 1;)
      winners_[node] = static_cast<std::uint32_t>(better(winner(2 * node), winner((2 * node) + 1)));
  }

  [[nodiscard]] std::int64_t operator[](std::size_t position) const { return values_[position]; }
  [[nodiscard]] std::int64_t largest() const {
    return values_.empty() ? 0 : values_[find(0, values_.size())];
  }

  /// The position of the largest value in [first, end), which is not empty. The first wins a tie.
  [[nodiscard]] std::size_t find(std::size_t first, std::size_t end) const {
    std::size_t best = first;
    for (first += values_.size(), end += values_.size(); first < end; first /= 2, end /= 2) {
      if (first % 2 == 1) best = better(best, winner(first++));
      if (end % 2 == 1) best = better(best, winner(--end));
    }
    return best;
  }

 private:
  [[nodiscard]] std::size_t winner(std::size_t node) const {
    return node >= values_.size() ? node - values_.size() : winners_[node];
  }
  [[nodiscard]] std::size_t better(std::size_t a, std::size_t b) const {
    return values_[a] > values_[b] || (values_[a] == values_[b] && a < b) ? a : b;
  }

  std::vector<std::int64_t> values_;
  /// A binary tree in an array; its leaves, from values_.size() on, are implicit.
  std::vector<std::uint32_t> winners_;
};

}  // namespace tilescope::gui
