#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tilescope::storage {

/// A File that gains from knowing what will be read next.
class Prefetching {
 public:
  virtual ~Prefetching() = default;
  /// Never waits, and never fails.
  virtual void prefetch(std::span<const std::uint64_t> offsets) const = 0;
};

/// Watches the pages that SQLite reads. When it walks the children of a table's interior page in
/// order, the next ones are asked for together. A table that was filled alongside others has its
/// pages all over the file, where they would cost a round trip each.
class PagePrefetcher {
 public:
  explicit PagePrefetcher(const Prefetching* file = nullptr) : file_(file) {}

  void note(std::uint64_t offset, std::span<const char> page);

 private:
  struct Parent {
    /// The offsets of its children.
    std::vector<std::uint64_t> children;
    std::size_t next = 0;
    std::size_t in_a_row = 0;
    std::size_t asked_until = 0;
  };

  const Prefetching* file_;
  std::vector<Parent> parents_;
};

}  // namespace tilescope::storage
