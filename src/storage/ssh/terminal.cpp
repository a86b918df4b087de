#include <fcntl.h>
#include <termios.h>

#include <csignal>

#include "storage/descriptor.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope {

std::optional<std::string> ask_on_terminal(const SshQuestion& question,
                                           const Progress& /*progress*/) {
  const storage::Descriptor terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC));
  termios usual{};
  if (!terminal || ::tcgetattr(terminal.get(), &usual) != 0) return std::nullopt;
  const auto say = [&](const std::string& text) {
    std::ignore = ::write(terminal.get(), text.data(), text.size());
  };
  const bool secret = question.kind == SshQuestion::Kind::Secret;
  // Ctrl+C ends the line instead of the program, which would leave the terminal without echo.
  termios asking = usual;
  asking.c_lflag &= ~static_cast<tcflag_t>(ISIG | (secret ? ECHO : 0));
  asking.c_cc[VEOL] = usual.c_cc[VINTR];
  ::tcsetattr(terminal.get(), TCSANOW, &asking);
  say("\r\x1b[K" + question.text +
      (question.kind == SshQuestion::Kind::Confirmation ? "\nConnect (yes/no)? " : " "));
  std::string answer;
  // So that growing leaves no copy behind.
  answer.reserve(4096);
  char last = 0;
  const auto interrupt = static_cast<char>(usual.c_cc[VINTR]);
  while (::read(terminal.get(), &last, 1) == 1 && last != '\n' && last != interrupt) answer += last;
  ::tcsetattr(terminal.get(), TCSANOW, &usual);
  if (secret || last != '\n') say("\n");
  if (last == interrupt) std::ignore = std::raise(SIGINT);
  return last == '\n' ? std::optional(std::move(answer)) : std::nullopt;
}

}  // namespace tilescope
