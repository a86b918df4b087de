// Meant above all for ThreadSanitizer: see the "threads" preset.

#include <random>

#include "gui/driver.hpp"

namespace tilescope::test {

TEST_CASE("Cancelling, reloading and closing in the middle of loads leaves a window that works") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.tiles_per_ipu = 64;
  options.runs = 2;
  sample::write_sample(options, scratch.path());
  const bool compared = GENERATE(false, true);
  std::mt19937 random(compared ? 7U : 8U);
  Driver gui;
  const auto press = [&](int key, Qt::KeyboardModifiers modifiers = {}) {
    QTest::keyClick(gui.window().windowHandle(), static_cast<Qt::Key>(key), modifiers);
    QTest::qWait(static_cast<int>(random() % 12));
  };
  const OpenRequest request{
      .path = scratch.path(),
      .other = compared ? std::optional(scratch.path().string()) : std::nullopt};

  int interrupted = 0;
  for (int round = 0; round < 6; ++round) {
    const ReportTab* tab = gui.window().open(request);
    // Some are closed while they are still being opened.
    if (round % 4 != 0)
      REQUIRE(QTest::qWaitFor([&] { return tab->workspace() != nullptr; }, 60'000));
    for (int action = 0; action < 9 && tab->workspace() != nullptr; ++action) {
      press(Qt::Key_1 + static_cast<int>(random() % 9), Qt::ControlModifier);
      interrupted += tab->busy() ? 1 : 0;
      if (action % 3 == 0) press(Qt::Key_F5);
      if (action % 3 == 1) gui.session().jobs().cancel_all();
    }
    press(Qt::Key_W, Qt::ControlModifier);
    REQUIRE(QTest::qWaitFor([&] { return gui.window().current_tab() == nullptr; }));
  }
  CHECK(interrupted > 0);

  gui.window().open(
      {.path = scratch.path(), .selection = {.view = ViewId::Operations}, .view_chosen = true});
  REQUIRE(
      QTest::qWaitFor([&] { return gui.window().current_tab()->workspace() != nullptr; }, 60'000));
  gui.session().jobs().cancel_all();
  gui.press(Qt::Key_F5);
  CHECK(gui.row_count("operations") > 10);
}

}  // namespace tilescope::test
