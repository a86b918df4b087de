#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <vector>

#include "storage/descriptor.hpp"

namespace tilescope::storage {

/// How often a wait looks up to see whether it was cancelled.
inline constexpr std::chrono::milliseconds glance{20};

std::pair<Descriptor, Descriptor> make_socket_pair();

/// Throws ConnectionError, which names `host`.
Descriptor connect_tcp(const std::string& host, std::uint16_t port, std::chrono::seconds timeout);

/// Waits until there is something to read, or the end. Throws Cancelled; false after `timeout`.
bool wait_readable(int descriptor, std::chrono::seconds timeout);

/// A program whose standard input and output are a socket. It is killed with this object.
class ChildProcess {
 public:
  /// No shell reads `arguments`. Each of `variables` is NAME=VALUE, and replaces any of that name.
  /// Throws std::system_error if it cannot be started.
  ChildProcess(const std::vector<std::string>& arguments, const Descriptor& socket,
               const Descriptor& errors, std::vector<std::string> variables = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Kills it, and the processes that it has started. It must not have been waited for.
  void kill_family() const;

  /// Waits for it to end.
  bool succeeded();

 private:
  pid_t id_ = 0;
};

}  // namespace tilescope::storage
