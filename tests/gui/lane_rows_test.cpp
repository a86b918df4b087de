#include "gui/charts/lane_rows.hpp"

#include <QImage>
#include <catch2/catch.hpp>

namespace tilescope::test {

using gui::LaneRows;

TEST_CASE("Among many bars, the longest and the one picked out are drawn at every zoom") {
  constexpr std::uint32_t special = 123'457;
  const bool searching = GENERATE(false, true);
  // Bars of 10 without a break. The special one is a little longer, or else shorter but not faded.
  const double special_size = searching ? 3 : 14;
  std::vector<LaneRows::Bar> bars;
  double end = 0;
  for (std::uint32_t index = 0; index < 300'000; ++index) {
    const double from = std::exchange(end, end + (index == special ? special_size : 10));
    bars.push_back({{from, end},
                    static_cast<std::uint8_t>(index == special ? 1 : 0),
                    searching && index != special,
                    index});
  }
  LaneRows rows;
  rows.add({}, false, std::move(bars));

  // The special bar starts in the middle of pixel 200, of 500.
  const double per_pixel = GENERATE(20, 300, 6000);
  const double from = (special * 10.0) - (200.5 * per_pixel);
  const gui::Frame frame{{0, 0, 500, 20}, {{from, from + (500 * per_pixel)}, {0, 1}}};
  QImage image(500, 20, QImage::Format_ARGB32);
  image.fill(0);
  QPainter painter(&image);
  rows.paint(painter, frame, {{Qt::blue, Qt::red}, {}});
  CHECK(image.pixelColor(200, 10) == QColor(Qt::red));
  int holes = 0;
  for (int x = 1; x < 490; ++x) holes += image.pixel(x, 10) == 0 ? 1 : 0;
  CHECK(holes == 0);
  CHECK(rows.bar_at(frame, {200.5, 10}).value_or(LaneRows::Place()).bar == special);
}

}  // namespace tilescope::test
