#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include <tuple>
#include "tilescope/core/ids.hpp"

namespace tilescope {

/// Steps [from, to).
struct StepRange {
  StepId from;
  StepId to;

  bool operator==(const StepRange&) const = default;
};

/// For some equivalence classes, whether each is always live.
using AlwaysLive = std::map<EqClassId, bool>;

/// When each equivalence class of variables is live.
class Liveness {
 public:
  struct Class {
    bool always_live = false;
    /// Ascending and disjoint, within the step count.
    std::vector<StepRange> ranges;
  };

  Liveness() = default;
  Liveness(std::uint32_t step_count, const std::unordered_map<std::uint32_t, Class>& classes);

  [[nodiscard]] std::uint32_t step_count() const { return step_count_; }
  [[nodiscard]] bool has(EqClassId id) const { return find(id) != nullptr; }
  [[nodiscard]] bool always_live(EqClassId id) const { return has(id) && find(id)->always_live; }
  /// One range of all steps for an always-live class, and none for an unknown one.
  [[nodiscard]] std::span<const StepRange> ranges(EqClassId id) const {
    const Entry* entry = find(id);
    return entry == nullptr ? std::span<const StepRange>()
                            : std::span(ranges_).subspan(entry->first_range, entry->range_count);
  }
  [[nodiscard]] bool live_at(EqClassId id, StepId step) const;
  /// Whether there is a step at which both are live, so that they cannot share addresses.
  [[nodiscard]] bool interfere(EqClassId a, EqClassId b) const;

 private:
  struct Entry {
    EqClassId id;
    std::uint32_t first_range = 0;
    std::uint32_t range_count = 0;
    bool always_live = false;
  };

  [[nodiscard]] const Entry* find(EqClassId id) const {
    // Ids usually count from 0 without holes.
    return id.value < classes_.size() && classes_[id.value].id == id ? &classes_[id.value]
                                                                     : search(id);
  }
  [[nodiscard]] const Entry* search(EqClassId id) const;

  std::uint32_t step_count_ = 0;
  /// In id order.
  std::vector<Entry> classes_;
  std::vector<StepRange> ranges_;

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(step_count_, classes_, ranges_); }
};

/// Adds variables up into the bytes that are live at each step.
class LiveBytes {
 public:
  explicit LiveBytes(const Liveness& liveness)
      : liveness_(&liveness), changes_(std::size_t{liveness.step_count()} + 1) {}

  void add(EqClassId id, Bytes size);
  [[nodiscard]] Bytes always_live() const { return always_live_; }
  [[nodiscard]] std::vector<Bytes> not_always_live_by_step() const;

 private:
  const Liveness* liveness_;
  Bytes always_live_ = 0;
  std::vector<Bytes> changes_;
};

}  // namespace tilescope
