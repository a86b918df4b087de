#pragma once

#include "tilescope/report/index.hpp"

namespace tilescope::test {

/// Has even small reports indexed, in an empty cache.
class Indexing {
 public:
  explicit Indexing(double largest_share = 100, std::uint64_t limit_bytes = 1U << 30U) {
    set_index_options(
        {.limit_bytes = limit_bytes, .smallest_report_bytes = 0, .largest_share = largest_share});
    clear_cache();
  }
  Indexing(const Indexing&) = delete;
  Indexing& operator=(const Indexing&) = delete;
  ~Indexing() { set_index_options({}); }
};

}  // namespace tilescope::test
