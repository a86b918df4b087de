#include <fmt/core.h>

#include <array>
#include <charconv>

#include "tilescope/analysis/what_if/what_if.hpp"

namespace tilescope {

std::string_view to_string(Change::Action action) {
  constexpr std::array<std::string_view, change_action_count> names{
      "halve", "remove", "spread", "micro-batch-scale", "recompute", "offload"};
  return names.at(static_cast<std::size_t>(action));
}

Change Change::parse(Action action, const std::string& argument) {
  Change change{action};
  if (action == Action::ScaleMicroBatch) {
    const char* const end = argument.data() + argument.size();
    const auto [rest, error] = std::from_chars(argument.data(), end, change.scale);
    if (error != std::errc() || rest != end)
      throw std::invalid_argument("The micro batch's scale is a number, such as 0.5 for half.");
  } else if (action == Action::Offload) {
    const std::optional<TensorRole> role = role_named(argument);
    if (!role) {
      throw std::invalid_argument(argument +
                                  " is not a role. Those that can be offloaded are "
                                  "optimiser_state, accumulator, weight, gradient, activation and "
                                  "stash.");
    }
    change.role = *role;
  } else {
    change.pattern = argument;
  }
  return change;
}

std::string Change::argument() const {
  if (action == Action::ScaleMicroBatch) return fmt::format("{}", scale);
  return action == Action::Offload ? std::string(to_string(role)) : pattern;
}

}  // namespace tilescope
