#include "support/relay.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <deque>

#include "support/ssh_server.hpp"

namespace tilescope::test {

using Clock = std::chrono::steady_clock;

Relay::Relay(std::uint16_t server_port, std::chrono::milliseconds round_trip)
    : server_port_(server_port), delay_(std::chrono::microseconds(round_trip) / 2) {
  const auto [listener, port] = listen_on_loopback();
  port_ = port;
  thread_ = std::jthread([this, socket = listener](const std::stop_token& stop) {
    std::vector<std::jthread> carriers;
    while (!stop.stop_requested()) {
      if (pollfd waiting{socket, POLLIN, 0}; ::poll(&waiting, 1, 10) > 0)
        carriers.emplace_back([this, client = ::accept4(socket, nullptr, nullptr, SOCK_CLOEXEC)](
                                  const std::stop_token& own) { carry(client, own); });
    }
    ::close(socket);
  });
}

void Relay::carry(int client, const std::stop_token& stop) {
  const std::array sockets{client, connect_to_loopback(server_port_)};
  const int on = 1;
  for (const int socket : sockets) ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  // By the side that they came from. An empty piece is the end.
  std::array<std::deque<std::pair<Clock::time_point, std::string>>, 2> delayed;
  std::array<pollfd, 2> waits{{{sockets[0], POLLIN, 0}, {sockets[1], POLLIN, 0}}};
  std::vector<char> buffer(1U << 18U);
  for (bool open = sockets[1] >= 0; open && !stop.stop_requested();) {
    ::poll(waits.data(), waits.size(), 1);
    for (std::size_t side = 0; side < 2; ++side) {
      auto& pieces = delayed.at(side);
      if (waits.at(side).revents != 0) {
        const ssize_t count =
            std::max<ssize_t>(0, ::recv(sockets.at(side), buffer.data(), buffer.size(), 0));
        pieces.emplace_back(Clock::now() + delay_,
                            std::string(buffer.data(), static_cast<std::size_t>(count)));
        if (count == 0) waits.at(side).fd = -1;
        count_ += count;
      }
      while (open && !frozen_ && !pieces.empty() && pieces.front().first <= Clock::now()) {
        std::string& bytes = pieces.front().second;
        const ssize_t sent =
            ::send(sockets.at(1 - side), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno == EAGAIN) break;
        open = sent > 0 && (until_cut_ -= sent) > 0;
        if (open && !bytes.erase(0, static_cast<std::size_t>(sent)).empty()) break;
        pieces.pop_front();
      }
    }
  }
  if (until_cut_ <= 0) until_cut_ = std::numeric_limits<std::int64_t>::max();
  for (const int socket : sockets) ::close(socket);
}

}  // namespace tilescope::test
