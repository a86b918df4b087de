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

double peak_megabytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

struct Visit {
  /// By view and chart.
  std::map<std::string, double> slow_frames;
  double peak_after_views_mb = 0;
  double peak_after_tabs_mb = 0;
};

void time_visible_charts(const Driver& gui, const ViewInfo& view, const QWidget* page,
                         Visit& visit) {
  gui.settle();
  for (const ChartPane* chart : page->findChildren<ChartPane*>()) {
    const std::string name = view.name + ("/" + chart->objectName().toStdString());
    if (!chart->isVisible() || !chart->has_content() || visit.slow_frames.contains(name)) continue;
    // The middle one of three, since a busy machine alone can make two frames in 200 slow.
    std::array runs{slow_frame(chart->widget()), slow_frame(chart->widget()),
                    slow_frame(chart->widget())};
    std::ranges::sort(runs);
    visit.slow_frames[name] = runs[1];
  }
}

Visit visit_every_view(const Path& folder) {
  Visit visit;
  Driver gui(folder);
  const Workspace* workspace = gui.window().current_tab()->workspace();
  std::vector<const ViewInfo*> views;
  for (const ViewInfo& view : all_views()) {
    if (view.for_poplar == nullptr) continue;
    views.push_back(&view);
    fmt::print("Opening {} of {}: {:.2f} s\n", view.name, folder.filename().string(),
               seconds_of([&] { gui.open_view(view.id); }));
    workspace->current_view()->main_chart();
    time_visible_charts(gui, view, workspace, visit);
  }
  visit.peak_after_views_mb = peak_megabytes();
  for (const ViewInfo* view : views) {
    gui.open_view(view->id);
    for (QTabWidget* tabs : workspace->current_view()->findChildren<QTabWidget*>()) {
      for (int page = tabs->count() - 1; page >= 0; --page) {
        tabs->setCurrentIndex(page);
        time_visible_charts(gui, *view, workspace, visit);
      }
    }
  }
  visit.peak_after_tabs_mb = peak_megabytes();
  return visit;
}

}  // namespace

TEST_CASE("Every view", "[views]") {
  const Visit small = visit_every_view(report("small"));
  const Visit large = visit_every_view(report("large"));
  for (const auto& [name, time] : large.slow_frames) {
    if (small.slow_frames.contains(name))
      show("A slow frame of " + name + ", large against small", time, small.slow_frames.at(name),
           "ms", Bound::AtMost, 2);
  }
  const double report_mb = static_cast<double>(report_bytes(report("large"))) / 1e6;
  show("Peak memory after every view, against the report", large.peak_after_views_mb, report_mb,
       "MB", Bound::AtMost, 1.0 / 3);
  show("  and after every tab of every view", large.peak_after_tabs_mb, report_mb, "MB",
       Bound::AtMost, 1.0 / 3);
}

}  // namespace tilescope::bench
