// The manual's jobs, step by step, with the mouse and with keys alone. scripts/screenshots takes
// the manual's pictures from them.

#include <QApplication>
#include <QClipboard>
#include <QSpinBox>

#include "gui/layout_faults.hpp"
#include "gui/user.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// One pass through a job.
struct Job {
  Job(User::Device device, const QString& demo)
      : user(gui, device), takes_pictures(device == User::Device::Mouse) {
    user.choose_from_menu({"File", "Open a Demo", demo});
    REQUIRE(gui.window().current_tab()->workspace() != nullptr);
  }

  void picture(const QString& name) {
    CAPTURE(name);
    CHECK(layout_faults(&gui.window()).join('\n') == QString());
    if (takes_pictures) gui.save_screenshot(name);
  }
  [[nodiscard]] std::string text_of(const QString& label) const {
    return gui.find<QLabel>(label)->text().toStdString();
  }

  Driver gui;
  User user;
  bool takes_pictures;
};

}  // namespace

TEST_CASE("The manual: it doesn't fit", "[manual]") {
  Job job(GENERATE(User::Device::Mouse, User::Device::Keys), "A Program That Does Not Fit");
  CHECK(job.text_of("insights-verdict") == "Does not fit");
  CHECK_THAT(job.gui.info("finding"), Contains("embedding/positions"));
  job.picture("fit-finding");
  job.user.follow_link("finding", "Show it in Liveness");
  CHECK_THAT(job.gui.cell("live-variables", 0, 0).toStdString(), Contains("embedding/positions"));
  job.picture("fit-liveness");
  job.user.go_back();
  job.user.follow_link("finding", "Open remedy 2 in What-If");
  CHECK(job.text_of("what-if-verdict") == "Likely to fit");
  job.picture("fit-what-if");
  job.user.open_tab("insight-tabs", "Findings");
  job.user.follow_link("finding", "Copy the code");
  CHECK_THAT(QApplication::clipboard()->text().toStdString(), Contains("batch_size=1"));
  job.user.follow_link("finding", "model.py:41");
  CHECK(job.gui.selection().view == ViewId::Source);
  CHECK(job.gui.find<DataPane>("source-file")->has_content());
}

TEST_CASE("The manual: keep and share", "[manual]") {
  Job job(User::Device::Mouse, "A Program That Does Not Fit");
  job.gui.pin(job.gui.find<InfoPane>("finding")->view(),
              "Ask whether this table has to be on four tiles.");
  job.user.follow_link("finding", "Show it in Liveness");
  job.gui.pin(job.gui.window().current_tab()->workspace()->current_view()->main_chart()->widget(),
              "The peak is in the backward pass.");
  job.user.choose_from_menu({"File", "Pins"});
  job.picture("pins");
  job.user.push("go-to-pin");
  CHECK(job.gui.selection().view == ViewId::Insights);
  // So that no other picture has their tab.
  QFile::remove(own_pins_path());
}

TEST_CASE("The manual: it is slow", "[manual]") {
  Job job(GENERATE(User::Device::Mouse, User::Device::Keys), "A Program That Does Not Fit");
  job.user.open_view(ViewId::Trace);
  CHECK_THAT(job.text_of("headline"), Contains("is waiting for slower tiles"));
  Chart& lanes = job.gui.find<ChartPane>("lanes")->widget()->chart();
  const double whole = lanes.window().x.size();
  // Under the runs, the steps and the stream copies is the top of the flame graph.
  job.user.pick_in_row("lanes", 3);
  CHECK(lanes.window().x.size() < whole / 4);
  job.picture("slow-timeline");
  job.user.open_tab("trace-charts", "Ledger");
  job.user.pick_row("ledger", "Waiting for slower tiles", 1);
  job.picture("slow-ledger");
  job.user.open_tab("trace-tabs", "Details");
  CHECK_THAT(job.gui.info("executed-step"), Contains("Tile balance") && Contains("of device time"));
  CHECK(job.gui.find<ChartPane>("step-tiles")->has_content());
  job.user.follow_link("executed-step", "model.py:");
  CHECK(job.gui.selection().view == ViewId::Source);
}

TEST_CASE("The manual: find the fastest settings", "[manual]") {
  Job job(GENERATE(User::Device::Mouse, User::Device::Keys), "A Program That Does Not Fit");
  job.user.open_tab("insight-tabs", "Tune");
  CHECK_THAT(job.text_of("tune-verdict"), Contains("The best choice that is likely to fit"));
  job.picture("tune-candidates");
  job.user.follow_link("tune-settings", "Copy the command");
  CHECK_THAT(QApplication::clipboard()->text().toStdString(), Contains("--trials 4"));
}

TEST_CASE("The manual: split a pipeline", "[manual]") {
  Job job(GENERATE(User::Device::Mouse, User::Device::Keys), "A Program That Does Not Fit");
  job.user.open_view(ViewId::Pipeline);
  CHECK_THAT(job.text_of("pipeline-verdict"), Contains("Stage 0 is the slowest"));
  job.picture("pipeline-stages");
  job.user.open_tab("pipeline-tabs", "Plan");
  job.user.step_up("ipus");
  CHECK(job.gui.row_count("chosen-split") == 3);
  job.picture("pipeline-plan");
  job.user.push("copy-split");
  CHECK_THAT(QApplication::clipboard()->text().toStdString(), Contains("BeginBlock"));
}

TEST_CASE("The manual: compare a sweep", "[manual]") {
  Job job(GENERATE(User::Device::Mouse, User::Device::Keys), "A Sweep of Batch Sizes");

  CHECK_THAT(job.text_of("sweep-verdict"), Contains("batch-4"));
  job.picture("sweep-table");
  job.user.pick_row("sweep", "batch-4");
  job.user.pick_row("sweep", "batch-8", 0, true);
  job.user.push("open-chosen");
  CHECK(job.gui.window().current_tab()->title() == "batch-4 → batch-8");
  job.picture("sweep-verdict");
  job.user.choose("mode", "Difference");
  job.user.open_view(ViewId::Operations);
  CHECK_THAT(job.text_of("headline"), Contains("The largest change from A to B is +"));
  job.picture("sweep-difference");
}

TEST_CASE("The manual: a SigmaStar model", "[manual]") {
  Job job(GENERATE(User::Device::Mouse, User::Device::Keys), "A SigmaStar Model");
  CHECK(job.gui.find<QLabel>("synthetic") != nullptr);
  CHECK(job.gui.selection().view == ViewId::Layers);
  job.user.pick_row("layers", "TRANSPOSE", 1);
  CHECK_THAT(job.gui.info("layer"), Contains("load"));
  job.picture("sigmastar-layers");
  job.user.open_view(ViewId::Insights);
  CHECK_THAT(job.gui.info("finding"), Contains("transposes"));
  job.user.open_view(ViewId::Model);
  CHECK(job.gui.row_count("operators") == 12);
  job.picture("sigmastar-model");
}

}  // namespace tilescope::test
