#include "gui/driver.hpp"

namespace tilescope::test {

using Catch::Contains;

TEST_CASE("A log's chip is asked once and can be corrected") {
  Driver gui(corpus("sigmastar/dual-core"), ViewId::Layers);
  gui.choose("chip", "37X");
  gui.click("open-log");
  CHECK_THAT(gui.find<Notice>("warnings")->text().toStdString(), Contains("as one of 36X"));
  gui.choose("chip", "36X");
  CHECK(gui.row_count("layers") == 45);
  CHECK_THAT(gui.info("layer"), Contains("800 MHz"));
  gui.find<QWidget>("frequency")->setFocus();
  gui.press(Qt::Key_Up);

  gui.window().open({corpus("sigmastar/dual-core").string(), {.view = ViewId::Layers}});
  gui.settle();
  CHECK(gui.row_count("layers") == 45);
  CHECK_THAT(gui.info("layer"), Contains("36X") && Contains("850 MHz"));
}

TEST_CASE("A layer chosen in one view is shown in the others") {
  const Scratch scratch;
  copy_corpus("sigmastar/yolov8s-shaped", scratch.path());
  write_file(scratch / "each.txt", read_file(corpus("sigmastar/yolov8s-each.txt")));
  Driver gui;
  gui.window().open(
      {scratch.path().string(), {.view = ViewId::Layers}, {.chip = "37X", .frequency_mhz = 900}});
  gui.settle();
  gui.click_item("layer-chart", 3);
  // As in expected.json and yolov8s-each.txt.
  CHECK(gui.find<InfoPane>("layer")->title() == "Layer 3: CONV_2D");
  CHECK_THAT(gui.info("layer"), Contains("595,200 cycles") && Contains("3.0%"));
  gui.open_tab("layer-charts", "By Operator Type");
  CHECK(gui.cell("types", 0, 3) == "80.7%");
  gui.click_item("type-chart", 1);
  gui.open_view(ViewId::Trace);
  CHECK_THAT(gui.find<InfoPane>("layer")->title().toStdString(), Contains("SOFTMAX"));
  CHECK(gui.find<ChartPane>("lanes")->widget()->chart().plot()->extent().y.to == 8);
  gui.type(gui.find<QLineEdit>("search"), "Fix2Float");
  CHECK(gui.selection().layer == LayerId{95});
  gui.open_view(ViewId::Summary);
  CHECK_THAT(gui.find<InfoPane>("printouts")->message().toStdString(), Contains("--printout"));
  gui.click_item("longest-layers", 0);
  CHECK(gui.selection().view == ViewId::Layers);
}

}  // namespace tilescope::test
