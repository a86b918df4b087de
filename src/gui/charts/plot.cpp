#include "gui/charts/plot.hpp"

#include <algorithm>
#include <cmath>

namespace tilescope::gui {

QRectF Frame::visible_rect(const Window& part) const {
  const QRectF exact = rect_of(part);
  const auto x = [&](double pixel) {
    return std::floor(std::clamp(pixel, area.left() - 4, area.right() + 4));
  };
  const auto y = [&](double pixel) {
    return std::floor(std::clamp(pixel, area.top() - 4, area.bottom() + 4));
  };
  return {x(exact.left()), y(exact.top()), std::max(1.0, x(exact.right()) - x(exact.left())),
          std::max(1.0, y(exact.bottom()) - y(exact.top()))};
}

Tooltip& Tooltip::add(const QString& label, const QString& value, const QColor& swatch) {
  const QString mark =
      swatch.isValid() ? "<span style='color:" + swatch.name() + "'>■ </span>" : QString();
  rows_ += "<tr><td style='white-space:pre'>" + mark + label.toHtmlEscaped() +
           "   </td><td align='right' style='white-space:pre'>" + value.toHtmlEscaped() +
           "</td></tr>";
  return *this;
}

}  // namespace tilescope::gui
