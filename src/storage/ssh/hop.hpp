#pragma once

#include <libssh/libssh.h>

#include <thread>

#include "storage/descriptor.hpp"
#include "storage/ssh/host_config.hpp"

namespace tilescope::storage {

/// The server has no cipher or kind of key that libssh has. The ssh program may have one.
struct NoCommonAlgorithm : ConnectionError {
  explicit NoCommonAlgorithm(const std::string& message)
      : ConnectionError(Kind::Configuration, message) {}
};

/// One SSH session with one channel, whose bytes a thread moves to and from a socket. The next
/// session of a route runs over that socket, or else SFTP does.
class Hop {
 public:
  /// Logs in over `socket`, and opens a channel to `next`, or to the SFTP server if that is null.
  /// Throws ConnectionError or Cancelled.
  Hop(Descriptor socket, const HostConfig& host, const HostConfig* next, const SshOptions& options);
  Hop(const Hop&) = delete;
  Hop& operator=(const Hop&) = delete;
  ~Hop();

  /// The other end of the channel. It reaches its end when the channel or the session does.
  Descriptor take_stream() { return std::move(stream_); }

 private:
  class Session {
   public:
    explicit Session(Descriptor socket);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    [[nodiscard]] ssh_session get() const { return session_; }
    [[nodiscard]] int socket() const { return socket_.get(); }

   private:
    Descriptor socket_;
    int lent_;
    ssh_session session_;
  };

  void open_channel(const HostConfig& host, const HostConfig* next);
  void pump();

  Session session_;
  ssh_channel channel_ = nullptr;
  Descriptor stream_;
  Descriptor pumped_;
  std::thread thread_;
};

}  // namespace tilescope::storage
