#include "gui/charts/axes.hpp"

#include <cmath>

#include "core/byte_units.hpp"
#include "gui/widgets/text.hpp"
#include "gui/widgets/theme.hpp"

namespace tilescope::gui {
namespace {

/// The first of 1, 2, 5, 10, 20... that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

/// The largest unit that `value` reaches, and its size.
std::pair<double, QString> scale_for(double value, AxisUnit unit) {
  const bool size = unit == AxisUnit::Size && !decimal_byte_units();
  QStringList names{"", " k", " M", " G", " T"};
  if (unit == AxisUnit::Size) names = {" B", " kB", " MB", " GB", " TB"};
  if (size) names = {" B", " KiB", " MiB", " GiB", " TiB"};
  if (unit == AxisUnit::Microseconds) names = {" µs", " ms", " s"};
  if (unit == AxisUnit::Nanoseconds) names = {" ns", " µs", " ms", " s"};
  const double base = size ? 1024 : 1000;
  double scale = 1;
  qsizetype index = 0;
  for (; index + 1 < names.size() && value >= 2 * scale * base; ++index) scale *= base;
  return {scale, names[index]};
}

}  // namespace

std::vector<Tick> make_ticks(Span span, double most, AxisUnit unit) {
  const double least = std::max(1.0, span.size() / std::max(most, 1.0));
  const bool binary = unit == AxisUnit::Offset || unit == AxisUnit::Address;
  const bool scaled = !binary && unit != AxisUnit::Index;
  const auto [scale, suffix] =
      scaled ? scale_for(std::max(std::abs(span.from), std::abs(span.to)), unit)
             : std::pair(1.0, QString());
  const double step =
      binary ? std::exp2(std::ceil(std::log2(least))) : round_step(least / scale) * scale;
  std::vector<Tick> ticks;
  for (auto index = static_cast<std::int64_t>(std::ceil(span.from / step));
       static_cast<double>(index) * step <= span.to; ++index) {
    const double value = static_cast<double>(index) * step;
    const auto whole = static_cast<std::int64_t>(value);
    if (scaled) {
      ticks.push_back(
          {value, index == 0 ? QString("0") : QString::number(value / scale, 'g', 10) + suffix});
    } else if (unit == AxisUnit::Address) {
      ticks.push_back({value, "0x" + QString::number(whole, 16)});
    } else {
      ticks.push_back(
          {value, unit == AxisUnit::Offset ? count_text(whole) : QString::number(whole)});
    }
  }
  return ticks;
}

void paint_x_axis(QPainter& painter, const Frame& frame, AxisUnit unit, const QString& title,
                  double shift) {
  const QFontMetricsF font(painter.font());
  const QRectF& area = frame.area;
  const double baseline = area.bottom() + 5 + font.ascent();
  painter.setPen(theme().border);
  painter.drawLine(area.bottomLeft(), area.bottomRight());
  painter.setPen(theme().muted);
  painter.drawText(QPointF(area.left() - 14 - font.horizontalAdvance(title), baseline), title);
  const Span span{frame.window.x.from - shift, frame.window.x.to - shift};
  for (const Tick& tick : make_ticks(span, area.width() / (font.averageCharWidth() * 14), unit)) {
    const double x = frame.x_pixel(tick.value + shift);
    const double width = font.horizontalAdvance(tick.label);
    painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 3));
    painter.drawText(
        QPointF(std::max(area.left() - 6, std::min(x - (width / 2), area.right() + 6 - width)),
                baseline),
        tick.label);
  }
}

void paint_ipu_boundaries(QPainter& painter, const Frame& frame, std::size_t tiles,
                          std::uint32_t tiles_per_ipu) {
  // Closer lines would hide the data, as with all of a Pod's 64 IPUs in view.
  constexpr double narrowest_ipu = 32;
  const double ipu_width = frame.x_pixel(tiles_per_ipu) - frame.x_pixel(0);
  if (tiles <= tiles_per_ipu || ipu_width < narrowest_ipu) return;
  const QRectF& area = frame.area;
  const QFontMetricsF font(painter.font());
  for (std::size_t first = 0; first < tiles; first += tiles_per_ipu) {
    const double left = std::round(frame.x_pixel(static_cast<double>(first)));
    const double from = std::max(left, area.left());
    const double to = std::min(left + ipu_width, area.right());
    if (from >= to) continue;
    if (left > area.left())
      painter.fillRect(QRectF(left, area.top(), 1, area.height() + 4), theme().muted);
    const QString name = QObject::tr("IPU %1").arg(first / tiles_per_ipu);
    if (font.horizontalAdvance(name) + 16 < to - from)
      paint_tag(painter, {(from + to) / 2, area.bottom() - 3}, name, theme().text, area);
  }
}

QRectF paint_tag(QPainter& painter, QPointF anchor, const QString& text, const QColor& colour,
                 const QRectF& within) {
  const QFontMetricsF font(painter.font());
  QRectF box(0, 0, font.horizontalAdvance(text) + 8, font.height());
  box.moveLeft(std::max(within.left(),
                        std::min(anchor.x() - (box.width() / 2), within.right() - box.width())));
  box.moveBottom(std::max(anchor.y(), within.top() + box.height()));
  QColor backdrop = theme().surface;
  backdrop.setAlpha(225);
  painter.fillRect(box, backdrop);
  painter.setPen(colour);
  painter.drawText(QPointF(box.left() + 4, box.top() + font.ascent()), text);
  return box;
}

void paint_inside(QPainter& painter, const QRectF& rect, const QString& text, const QColor& fill) {
  const QFontMetricsF font(painter.font());
  const double room = rect.width() - 6;
  // Measuring text is slow, and no letter is narrower than a third of the average.
  const bool too_long = static_cast<double>(text.size()) * font.averageCharWidth() / 3 > room;
  if (rect.height() < font.height() - 2 ||
      (room < 8 * font.averageCharWidth() && (too_long || room < font.horizontalAdvance(text))))
    return;
  const QString shown = font.elidedText(text, Qt::ElideMiddle, room);
  painter.setPen(qGray(fill.rgb()) > 125 ? Qt::black : Qt::white);
  painter.drawText(QPointF(rect.center().x() - (font.horizontalAdvance(shown) / 2),
                           rect.center().y() + ((font.ascent() - font.descent()) / 2)),
                   shown);
}

void paint_path_inside(QPainter& painter, const QRectF& rect, const QString& path,
                       const QColor& fill) {
  const QFontMetricsF font(painter.font());
  const double room = rect.width() - 6;
  if (room < 3 * font.averageCharWidth()) return;
  const auto fits = [&](const QString& text) { return font.horizontalAdvance(text) <= room; };
  // No letter is narrower than a third of the average.
  const QString end = path.right(static_cast<qsizetype>(3 * room / font.averageCharWidth()));
  qsizetype slash = end.lastIndexOf('/');
  QString shown = end.mid(slash + 1);
  if (!fits(shown) && room < 6 * font.averageCharWidth()) return;
  if (!fits(shown)) shown = font.elidedText(shown, Qt::ElideRight, room);
  while (slash >= 0) {
    slash = slash == 0 ? -1 : end.lastIndexOf('/', slash - 1);
    const QString longer = slash < 0 ? end : "…" + end.mid(slash);
    if (!fits(longer)) break;
    shown = longer;
  }
  paint_inside(painter, rect, shown, fill);
}

}  // namespace tilescope::gui
