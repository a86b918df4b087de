#include "storage/ssh/askpass.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <array>
#include <system_error>

namespace tilescope::storage {
namespace {

/// Another process of the same user can open this. ssh closes the descriptors that it inherits.
std::string public_name_of(const Descriptor& descriptor) {
  return fmt::format("/proc/{}/fd/{}", ::getpid(), descriptor.get());
}

void require_made(bool done) {
  if (!done)
    throw std::system_error(errno, std::generic_category(), "ssh cannot be given a way to ask");
}

bool write_whole(const Descriptor& descriptor, std::string_view text) {
  return ::write(descriptor.get(), text.data(), text.size()) == std::ssize(text);
}

}  // namespace

Askpass::Askpass() : script_(::memfd_create("tilescope-askpass", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  require_made(::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0);
  prompts_ = {Descriptor(ends[0]), Descriptor(ends[1])};
  require_made(::pipe2(ends.data(), O_CLOEXEC) == 0);
  answers_ = {Descriptor(ends[1]), Descriptor(ends[0])};
  constexpr const char* script = R"(#!/bin/sh
printf '%s\n%s\0' "$SSH_ASKPASS_PROMPT" "$1" >{}
[ "$SSH_ASKPASS_PROMPT" = none ] && exit
IFS= read -r line <{} && [ -n "$line" ] && printf '%s\n' "${{line#+}}"
)";
  require_made(write_whole(script_, fmt::format(script, public_name_of(prompts_.theirs),
                                                public_name_of(answers_.theirs))));
  // A file that is open for writing cannot be run.
  script_ = Descriptor(::open(public_name_of(script_).c_str(), O_RDONLY | O_CLOEXEC));
  require_made(static_cast<bool>(script_));
}

std::vector<std::string> Askpass::variables() const {
  return {"SSH_ASKPASS=" + public_name_of(script_), "SSH_ASKPASS_REQUIRE=force"};
}

std::optional<Askpass::Prompt> Askpass::take_prompt() {
  std::array<char, 4096> buffer{};
  const ssize_t count = ::read(prompts_.ours.get(), buffer.data(), buffer.size());
  if (count > 0) arrived_.append(buffer.data(), static_cast<std::size_t>(count));
  const std::size_t end = arrived_.find('\0');
  if (end == std::string::npos) return std::nullopt;
  const std::string message = arrived_.substr(0, end);
  arrived_.erase(0, end + 1);
  return Prompt{message.starts_with("none\n"), message.substr(message.find('\n') + 1)};
}

void Askpass::answer(const std::optional<std::string>& text) const {
  // The plus sign tells an empty answer from none.
  if (text) {
    constexpr std::size_t longest = 1023;
    require_made(write_whole(answers_.ours, "+") &&
                 write_whole(answers_.ours, std::string_view(*text).substr(
                                                0, std::min(text->find('\n'), longest))));
  }
  require_made(write_whole(answers_.ours, "\n"));
}

}  // namespace tilescope::storage
