#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/descriptor.hpp"

namespace tilescope::storage {

/// Brings the questions of an ssh process, and of the ones that it starts for jump hosts, into this
/// process. ssh runs SSH_ASKPASS for each. Ours is a script in memory, which talks to this object
/// through pipes, so no secret reaches a file, an argument or the environment.
class Askpass {
 public:
  struct Prompt {
    /// ssh wants no answer, as when it asks for a security key to be touched.
    bool is_notice = false;
    std::string text;
  };

  /// Throws std::system_error.
  Askpass();

  /// What ssh needs in its environment.
  [[nodiscard]] std::vector<std::string> variables() const;
  /// It becomes readable when there is a prompt.
  [[nodiscard]] int prompts() const { return prompts_.ours.get(); }
  /// Never waits. Empty until a whole prompt has arrived.
  std::optional<Prompt> take_prompt();
  /// Nothing declines.
  void answer(const std::optional<std::string>& text) const;

 private:
  struct Pipe {
    Descriptor ours;
    /// The script opens it by its name under /proc.
    Descriptor theirs;
  };

  Pipe prompts_;
  Pipe answers_;
  Descriptor script_;
  std::string arrived_;
};

}  // namespace tilescope::storage
