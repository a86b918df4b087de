#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace tilescope::storage {

/// Decides how many blocks to have on their way. It tells scans from look-ups, several at once
/// since threads share a file, and reads further ahead the longer a scan has gone on.
class ReadAhead {
 public:
  /// Notes that `block` is being read, and returns how many blocks from it on are worth having.
  std::uint64_t blocks_from(std::uint64_t block);

  /// Notes how long some blocks took. When they queue on a slow link it asks for fewer, so that a
  /// scan does not hold up everything else.
  void arrived(std::uint64_t blocks, std::chrono::nanoseconds latency);

 private:
  struct Scan {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
  };

  /// Most recent first.
  std::vector<Scan> scans_;
  std::uint64_t ceiling_ = 64;
  std::chrono::nanoseconds quickest_ = std::chrono::hours(1);
};

}  // namespace tilescope::storage
