#include <array>
#include "tilescope/analysis/comparison/comparison.hpp"

namespace tilescope {

std::string_view title_of(Section section) {
  constexpr std::array<std::string_view, section_count> titles{"Variables on the fullest tile",
                                                               "Variables",
                                                               "Programs",
                                                               "Operations",
                                                               "Source lines",
                                                               "Steps",
                                                               "Layers"};
  return titles.at(static_cast<std::size_t>(section));
}

std::string_view to_string(Difference::Status status) {
  constexpr std::array<std::string_view, 3> names{"matched", "added", "removed"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace tilescope
