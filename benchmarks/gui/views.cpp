// Every view of the real window, off screen at 1280×720, on the large report and on the wide one.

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

double peak_megabytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

std::vector<const ViewInfo*> views_of_a_profile() {
  std::vector<const ViewInfo*> views;
  for (const ViewInfo& view : all_views()) {
    if (view.make_for_poplar != nullptr) views.push_back(&view);
  }
  return views;
}

View* current_view(Driver& gui) {
  return gui.window().current_tab()->workspace()->current_view();
}

/// Shows each tab of the current view in turn, in all windows alike.
void for_each_tab(const std::vector<Driver*>& windows, const std::function<void()>& visit) {
  visit();
  for (const QTabWidget* tabs : current_view(*windows.front())->findChildren<QTabWidget*>()) {
    for (int page = tabs->count() - 1; page >= 0; --page) {
      for (Driver* gui : windows) {
        current_view(*gui)->findChild<QTabWidget*>(tabs->objectName())->setCurrentIndex(page);
        gui->settle();
      }
      visit();
    }
  }
}

/// By turns, since the machine's speed drifts. The middle one of five counts.
void compare_frames(const std::string& name, ChartWidget* large, ChartWidget* small) {
  std::array<double, 5> of_large{};
  std::array<double, 5> of_small{};
  for (std::size_t turn = 0; turn < of_large.size(); ++turn) {
    of_large.at(turn) = slow_frame(large);
    of_small.at(turn) = slow_frame(small);
  }
  std::ranges::sort(of_large);
  std::ranges::sort(of_small);
  show("A slow frame of " + name + ", large against small", of_large[2], of_small[2], "ms",
       Bound::AtMost, 2);
}

}  // namespace

TEST_CASE("Every view", "[views]") {
  const double report_mb = static_cast<double>(report_bytes(report("large"))) / 1e6;
  Driver large(report("large"));
  for (const ViewInfo* view : views_of_a_profile()) {
    fmt::print("Opening {}: {:.2f} s\n", view->name,
               seconds_of([&] { large.open_view(view->id); }));
    const ChartPane* chart = current_view(large)->main_chart();
    large.settle();
    if (chart->has_content()) slow_frame(chart->widget());
    fmt::print("  peak memory {:.0f} MB\n", peak_megabytes());
  }
  large.open_view(ViewId::Trace);
  large.open_tab("trace-charts", "Tiles");
  slow_frame(large.find<ChartPane>("bsp")->widget());
  show("Peak memory after every view, against the report", peak_megabytes(), report_mb, "MB",
       Bound::AtMost, 1.0 / 3);
  for (const ViewInfo* view : views_of_a_profile()) {
    large.open_view(view->id);
    for_each_tab({&large}, [] {});
  }
  show("  and after every tab of every view", peak_megabytes(), report_mb, "MB", Bound::AtMost,
       1.0 / 3);

  Driver small(report("small"));
  for (const ViewInfo* view : views_of_a_profile()) {
    for (const Driver* gui : {&large, &small}) gui->open_view(view->id);
    QSet<QString> done;
    for_each_tab({&large, &small}, [&] {
      for (const ChartPane* chart : current_view(large)->findChildren<ChartPane*>()) {
        const auto* twin = current_view(small)->findChild<ChartPane*>(chart->objectName());
        const auto drawn = [](const ChartPane* pane) {
          return pane->isVisible() && pane->has_content();
        };
        if (!drawn(chart) || !drawn(twin) || done.contains(chart->objectName())) continue;
        done.insert(chart->objectName());
        compare_frames(view->name + ("/" + chart->objectName().toStdString()), chart->widget(),
                       twin->widget());
      }
    });
  }
}

TEST_CASE("Every chart of 64 IPUs", "[wide]") {
  constexpr double frame_ms = 16;
  Driver wide(report("wide"));
  for (const ViewInfo* view : views_of_a_profile()) {
    fmt::print("Opening {}: {:.2f} s\n", view->name, seconds_of([&] { wide.open_view(view->id); }));
    QSet<QString> done;
    for_each_tab({&wide}, [&] {
      for (const ChartPane* chart : current_view(wide)->findChildren<ChartPane*>()) {
        if (!chart->isVisible() || !chart->has_content() || done.contains(chart->objectName()))
          continue;
        done.insert(chart->objectName());
        std::array<double, 3> turns{};
        for (double& turn : turns) turn = slow_frame(chart->widget());
        std::ranges::sort(turns);
        show("  a slow frame of " + chart->objectName().toStdString(), turns[1], frame_ms, "ms",
             Bound::AtMost, 1);
      }
    });
  }
  fmt::print("Peak memory: {:.0f} MB\n", peak_megabytes());
}

}  // namespace tilescope::bench
