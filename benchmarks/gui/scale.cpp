// The real window on made-up reports with very long lists.

#include <fmt/core.h>

#include <QScrollBar>

#include "gui/driver.hpp"
#include "gui/programs/outline_list.hpp"
#include "support/made_up.hpp"
#include "support/measure.hpp"

namespace tilescope::test {
namespace {

double milliseconds(const std::function<void()>& action) {
  return 1e3 * bench::seconds_of(action);
}

void print_time(const char* what, const std::function<void()>& action) {
  fmt::print("{:52} {:8.0f} ms\n", what, milliseconds(action));
}

void print_frames(const char* what, QWidget* widget, const std::function<void(int)>& change) {
  std::vector<double> times(200);
  int frame = 0;
  for (double& time : times) {
    time = milliseconds([&] {
      change(frame++);
      widget->repaint();
    });
  }
  std::ranges::sort(times);
  fmt::print("{:52} {:8.1f} ms median, {:.1f} ms 99th percentile\n", what, times[100], times[197]);
}

void print_chart_frames(const char* what, ChartWidget* chart) {
  print_frames(what, chart, [chart](int frame) {
    constexpr std::array keys{Qt::Key_W, Qt::Key_D, Qt::Key_W, Qt::Key_A,
                              Qt::Key_S, Qt::Key_W, Qt::Key_W};
    QTest::keyClick(chart, frame % 100 == 0
                               ? Qt::Key_Home
                               : keys.at(static_cast<std::size_t>(frame) % keys.size()));
  });
}

}  // namespace

TEST_CASE("A million steps", "[lists]") {
  const Scratch scratch;
  write_long_program(scratch.path(), 1'000'000);
  Driver gui(scratch.path());
  print_time("Program Tree: open", [&] { gui.open_view(ViewId::Programs); });
  auto* list = gui.find<OutlineList>("outline");
  REQUIRE(list->lines().rowCount() > 1'000'000);
  print_frames("Program Tree: a frame while scrolling", list->viewport(),
               [list](int frame) { list->verticalScrollBar()->setValue(frame * 4999); });
  print_time("Program Tree: collapse and expand all", [&] {
    list->lines().set_all_open(false);
    list->lines().set_all_open(true);
    list->repaint();
  });
  print_time("Program Tree: search", [&] {
    gui.find<QLineEdit>("search")->setText("step 99999");
    gui.settle();
  });
  print_time("Liveness: open", [&] { gui.open_view(ViewId::Liveness); });
  print_time("Liveness: stack by variable", [&] { gui.choose("stacking", "By variable"); });
  print_chart_frames("Liveness: a frame while zooming and panning",
                     gui.find<ChartPane>("liveness")->widget());
}

TEST_CASE("50,000 operations", "[lists]") {
  const Scratch scratch;
  write_operation_chain(scratch.path(), 50'000);
  Driver gui(scratch.path());
  print_time("Operations: open", [&] { gui.open_view(ViewId::Operations); });
  print_time("Operations: filter", [&] {
    gui.find<QLineEdit>("filter")->setText("op4");
    gui.settle();
  });
  print_time("Graph: open", [&] { gui.open_view(ViewId::Graph); });
  print_time("Graph: search, and open two levels", [&] {
    gui.find<QLineEdit>("search")->setText("op43210");
    gui.settle();
  });
  print_chart_frames("Graph: a frame while zooming and panning",
                     gui.find<ChartPane>("operations-graph")->widget());
}

}  // namespace tilescope::test
