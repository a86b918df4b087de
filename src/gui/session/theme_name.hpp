#pragma once

#include <cstdint>

namespace tilescope::gui {

enum class ThemeName : std::uint8_t { Light, Dark };

}  // namespace tilescope::gui
