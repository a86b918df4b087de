#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <thread>

namespace tilescope::test {

/// Stands between a client and a server on loopback, counts the bytes, and delays them.
class Relay {
 public:
  explicit Relay(std::uint16_t server_port, std::chrono::milliseconds round_trip = {});

  [[nodiscard]] std::uint16_t port() const { return port_; }
  /// Both ways, since it was last asked.
  std::int64_t take_count() { return count_.exchange(0); }
  /// Cuts the connection, once, when this many more bytes have passed.
  void cut_after(std::int64_t bytes) { until_cut_ = bytes; }
  /// While frozen it takes connections and passes nothing on.
  void freeze(bool frozen) { frozen_ = frozen; }

 private:
  void carry(int client, const std::stop_token& stop);

  std::uint16_t server_port_;
  std::chrono::microseconds delay_;
  std::uint16_t port_ = 0;
  std::atomic<std::int64_t> count_ = 0;
  std::atomic<std::int64_t> until_cut_ = std::numeric_limits<std::int64_t>::max();
  std::atomic<bool> frozen_ = false;
  std::jthread thread_;
};

}  // namespace tilescope::test
