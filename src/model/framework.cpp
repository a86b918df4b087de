#include "tilescope/model/framework.hpp"

#include <array>

namespace tilescope {

std::string_view to_string(Framework framework) {
  constexpr std::array<std::string_view, 5> names{"poptorch", "popart", "popxl", "tensorflow",
                                                  "poplar"};
  return names.at(static_cast<std::size_t>(framework));
}

std::string_view to_string(TensorRole role) {
  constexpr std::array<std::string_view, 7> names{
      "weight", "gradient", "accumulator", "optimiser_state", "stash", "activation", "code"};
  return names.at(static_cast<std::size_t>(role));
}

}  // namespace tilescope
