#pragma once

#include <QPainterPath>
#include <vector>

namespace tilescope::gui {

/// Boxes and the arrows between them, in pixels from the top left.
struct LevelLayout {
  QSizeF size;
  std::vector<QRectF> boxes;
  /// Each ends at its head.
  std::vector<QPainterPath> arrows;
};

enum class Direction : std::uint8_t { Down, Right };

/// Lays out one level with Graphviz's dot. Links are pairs of positions in
/// `sizes`. Callable from any thread. Graphviz sees only numbers, never a report's text.
LevelLayout lay_out_level(const std::vector<QSizeF>& sizes,
                          const std::vector<std::pair<std::size_t, std::size_t>>& links,
                          Direction direction = Direction::Down);

}  // namespace tilescope::gui
