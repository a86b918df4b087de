#include "gui/driver.hpp"

namespace tilescope::test {

using Catch::Contains;

TEST_CASE("A program that does not fit opens on why, and leads to its variable and a what-if") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.planted_bytes = 3'200'000;
  sample::write_sample(options, scratch.path());
  Driver gui;
  gui.window().open({scratch.path().string()});
  gui.settle();
  REQUIRE(gui.selection().view == ViewId::Insights);
  CHECK(gui.find<QLabel>("insights-verdict")->text() == "Does not fit");
  CHECK_THAT(gui.info("finding"),
             Contains("cache/table, of 800,000 bytes") && Contains("model.py:"));
  gui.click_link("finding", "Show it in Liveness");
  CHECK(gui.selection().only_tile()->value < 4);
  CHECK(gui.selection().variable->name.starts_with("cache/table#"));
  gui.press(Qt::Key_Left, Qt::AltModifier);
  gui.click_row("findings", "A variable is mapped unevenly");
  gui.click_link("finding", "Spread cache/table");
  CHECK(gui.find<QLabel>("what-if-verdict")->text() != "Cannot fit");
  CHECK(gui.cell("what-if-tiles", 0, 3) == "-600,000");
  gui.type(gui.find<QLineEdit>("pattern"), "no such thing");
  gui.press(Qt::Key_Return);
  CHECK_THAT(gui.find<ChartPane>("what-if-chart")->message().toStdString(),
             Contains("No variable is named"));
  gui.click("take-back");
  gui.type(gui.find<QLineEdit>("pattern"), "cache/*");
  gui.press(Qt::Key_Return);
  CHECK(gui.cell("what-if-tiles", 0, 3) == "-700,000");
}

}  // namespace tilescope::test
