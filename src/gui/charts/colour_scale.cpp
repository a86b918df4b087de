#include "gui/charts/colour_scale.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tilescope::gui {

QColor ColourScale::at(double fraction) const {
  // Five samples of each of matplotlib's public-domain maps, indexed by Ramp.
  constexpr std::array<std::array<QRgb, 5>, 3> ramps{
      {{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725},
       {0x00224e, 0x434e6c, 0x7d7c78, 0xbcae6c, 0xfee838},
       {0x202020, 0x505050, 0x828282, 0xb8b8b8, 0xf0f0f0}}};
  const auto& stops = ramps.at(static_cast<std::size_t>(ramp));
  const double position = std::clamp(fraction, 0.0, 1.0) * 4;
  const std::size_t below = std::min<std::size_t>(static_cast<std::size_t>(position), 3);
  const auto blend = [&](int (*channel)(QRgb)) {
    return static_cast<int>(std::lerp(channel(stops.at(below)), channel(stops.at(below + 1)),
                                      position - static_cast<double>(below)));
  };
  return {blend(qRed), blend(qGreen), blend(qBlue)};
}

QColor ColourScale::colour_of(std::int64_t value) const {
  if (high <= low) return at(0);
  const auto measure = [this](std::int64_t number) {
    const double above = std::max(0.0, static_cast<double>(number - low));
    return logarithmic ? std::log1p(above) : above;
  };
  return at(measure(value) / measure(high));
}

}  // namespace tilescope::gui
