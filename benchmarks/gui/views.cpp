// Every view of the real window, off screen at 1280×720, on the small report and on the large one.

#include <fmt/core.h>
#include <sys/resource.h>

#include "gui/driver.hpp"
#include "support/measure.hpp"

namespace tilescope::bench {
namespace {

using namespace test;

/// The 99th percentile of 200 frames of zooming and panning, in milliseconds.
double slow_frame(ChartWidget* chart) {
  constexpr std::array keys{Qt::Key_W, Qt::Key_D, Qt::Key_W, Qt::Key_A,
                            Qt::Key_S, Qt::Key_W, Qt::Key_W};
  std::vector<double> times(200);
  chart->repaint();
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    times[frame] =
        1e3 * seconds_of([&] {
          QKeyEvent press(QEvent::KeyPress,
                          frame % 50 == 0 ? Qt::Key_Home : keys.at(frame % keys.size()), {});
          QCoreApplication::sendEvent(chart, &press);
          chart->repaint();
        });
  }
  std::ranges::sort(times);
  return times[197];
}

std::map<std::string, double> visit_every_view(const Path& folder) {
  std::map<std::string, double> frames;
  Driver gui(folder);
  for (const ViewInfo& view : all_views()) {
    if (view.for_poplar == nullptr) continue;
    fmt::print("Opening {} of {}: {:.2f} s\n", view.name, folder.filename().string(),
               seconds_of([&] { gui.open_view(view.id); }));
    ChartPane* chart = gui.window().current_tab()->workspace()->current_view()->main_chart();
    gui.settle();
    frames[view.name] = slow_frame(chart->widget());
  }
  gui.open_tab("trace-charts", "Tiles");
  frames["tiles"] = slow_frame(gui.find<ChartPane>("bsp")->widget());
  return frames;
}

}  // namespace

TEST_CASE("Every view", "[views]") {
  const auto small = visit_every_view(report("small"));
  for (const auto& [name, time] : visit_every_view(report("large")))
    show("A slow frame of " + name + ", large against small", time, small.at(name), "ms",
         Bound::AtMost, 2);
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  show("Peak memory after every view, against the report",
       static_cast<double>(usage.ru_maxrss) * 1024 / 1e6,
       static_cast<double>(report_bytes(report("large"))) / 1e6, "MB", Bound::AtMost, 1.0 / 3);
}

}  // namespace tilescope::bench
