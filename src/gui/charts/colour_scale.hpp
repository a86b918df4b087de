#pragma once

#include <QColor>
#include <cstdint>

namespace tilescope::gui {

/// Maps numbers to colours whose lightness rises evenly, so that it reads without hue.
struct ColourScale {
  enum class Ramp : std::uint8_t { Viridis, Cividis, Grey };

  Ramp ramp = Ramp::Viridis;
  bool logarithmic = false;
  std::int64_t low = 0;
  std::int64_t high = 1;

  [[nodiscard]] QColor at(double fraction) const;
  [[nodiscard]] QColor colour_of(std::int64_t value) const;
};

}  // namespace tilescope::gui
