// What outlasts the window: its tabs and the pins.

#include <QApplication>
#include <QPlainTextEdit>
#include <QSpinBox>

#include "gui/driver.hpp"
#include "gui/shell/stored_request.hpp"
#include "support/ssh_server.hpp"

namespace tilescope::test {
namespace {

using Catch::Contains;

/// The window, started as the program starts it.
struct Started : Driver {
  Started() {
    window().tabs().restore();
    settle();
  }
  void quit() {
    press(Qt::Key_Q, Qt::ControlModifier);
    REQUIRE_FALSE(window().isVisible());
  }
  void show_pins() const { press(Qt::Key_D, Qt::ControlModifier | Qt::ShiftModifier); }
  [[nodiscard]] const std::vector<Pin>& pins() {
    return window().tabs().pins_page()->store().pins();
  }
  [[nodiscard]] PinCard* card(int position) {
    QList<PinCard*> cards = window().findChildren<PinCard*>();
    cards.removeIf([](const PinCard* one) { return !one->isVisible(); });
    std::ranges::sort(cards, {}, &QWidget::y);
    return cards.at(position);
  }
  [[nodiscard]] ChartPane* chart() {
    return window().current_tab()->workspace()->current_view()->main_chart();
  }
  [[nodiscard]] QStringList tab_titles() {
    QStringList titles;
    for (int index = 0; index < window().tabs().count(); ++index)
      titles.append(window().tabs().tabText(index));
    return titles;
  }
};

/// A first start, whatever other tests in this process have left.
struct NewUser {
  NewUser() {
    QFile::remove(own_pins_path());
    settings::tabs.set({});
    settings::clear_recent();
  }
  Scratch scratch;
};

void write_pipeline(const Path& folder, std::int64_t batch_size) {
  sample::write_sample({.ipus = 2,
                        .tiles_per_ipu = 32,
                        .layers = 4,
                        .hidden_size = 64,
                        .sequence_length = 32,
                        .batch_size = batch_size,
                        .runs = 1},
                       folder);
}

void zoom_in(const Driver& gui, ChartPane* chart) {
  chart->widget()->setFocus();
  gui.press(Qt::Key_W);
  gui.press(Qt::Key_W);
  REQUIRE(chart->widget()->chart().is_zoomed());
}

}  // namespace

TEST_CASE_METHOD(NewUser, "A plan, a sweep, a comparison and a what-if are back after a restart") {
  write_pipeline(scratch / "runs/one", 1);
  write_pipeline(scratch / "runs/two", 2);
  Window zoom;
  Selection selection;
  {
    Started gui;
    gui.window().open({scratch / "runs"});
    gui.settle();
    gui.click("sweep-all");
    gui.type(gui.find<QLineEdit>("samples"), "micro_batch_size * 3");
    gui.press(Qt::Key_Return);
    gui.window().open({.path = scratch / "runs/one", .other = scratch / "runs/two"});
    gui.settle();
    gui.choose("mode", "Difference");
    gui.window().open({scratch / "runs/two"});
    gui.settle();
    gui.open_view(ViewId::Pipeline);
    gui.open_tab("pipeline-tabs", "Plan");
    gui.find<QSpinBox>("ipus")->setFocus();
    gui.press(Qt::Key_Up);
    gui.open_view(ViewId::Insights);
    gui.open_tab("insight-tabs", "What-If");
    gui.type(gui.find<QLineEdit>("pattern"), "*weight*");
    gui.press(Qt::Key_Return);
    gui.open_view(ViewId::Liveness);
    gui.type(gui.find<QLineEdit>("scope-entry"), "5");
    gui.press(Qt::Key_Return);
    gui.click_item(gui.chart()->objectName(), 7);
    zoom_in(gui, gui.chart());
    zoom = gui.chart()->widget()->chart().window();
    selection = gui.selection();
    REQUIRE(selection.trial.changes.size() == 1);
    gui.quit();
  }
  Started gui;
  CHECK(gui.tab_titles() == QStringList{"Start", "Sweep of runs", "one → two", "two (synthetic)"});
  const std::vector<ReportTab*> tabs = gui.window().tabs().report_tabs();
  CHECK(tabs[0]->workspace() == nullptr);
  CHECK(gui.selection() == selection);
  CHECK(gui.chart()->widget()->chart().window() == zoom);
  gui.open_view(ViewId::Pipeline);
  CHECK(gui.find<QSpinBox>("ipus")->value() == 3);
  gui.open_tab("reports", "Sweep of runs");
  CHECK(gui.row_count("sweep") == 2);
  CHECK(gui.find<QLineEdit>("samples")->text() == "micro_batch_size * 3");
  gui.open_tab("reports", "one → two");
  CHECK(gui.find<QComboBox>("mode")->currentText() == "Difference");

  gui.open_tab("reports", "Start");
  const auto* recent = gui.find<QListWidget>("choices");
  CHECK(recent->item(0)->text() == "Comparison: runs/one → runs/two");
  CHECK(recent->item(1)->text().startsWith("Sweep: "));
  gui.click(recent->viewport(), recent->visualItemRect(recent->item(1)).center());
  CHECK(gui.row_count("sweep") == 2);
}

TEST_CASE_METHOD(NewUser, "A report that is opened again goes on in its restored tab") {
  write_pipeline(scratch / "run", 1);
  for (int day = 0; day < 3; ++day) {
    Started gui;
    gui.window().open({scratch / "run"});
    gui.settle();
    if (day == 0) gui.open_view(ViewId::Programs);
    CHECK(gui.selection().view == ViewId::Programs);
    CHECK(gui.tab_titles() == QStringList{"Start", "run (synthetic)"});
    gui.open_tab("reports", "Start");
    gui.quit();
  }
}

TEST_CASE_METHOD(NewUser, "A link into a restored view is not undone by its old state") {
  write_pipeline(scratch / "run", 1);
  {
    Started gui;
    gui.window().open({scratch / "run", {.view = ViewId::Insights}});
    gui.settle();
    gui.open_view(ViewId::Liveness);
    gui.quit();
  }
  const Started gui;
  gui.session().try_change(Change::parse(Change::Action::Halve, "*"));
  gui.settle();
  CHECK(gui.selection().trial.shown);
}

TEST_CASE_METHOD(NewUser, "A restored remote tab connects only when it is shown") {
  const SshServer server;
  const SshClient client(server.host_entry("box"));
  write_pipeline(scratch / "far", 1);
  const auto connections = [&] {
    return qs(read_file(server / "log")).count("Accepted publickey");
  };
  {
    Started gui;
    gui.window().open({"box:" + (scratch / "far").string()});
    gui.settle();
    gui.open_view(ViewId::Memory);
    gui.pin(gui.chart()->widget(), "");
    gui.quit();
  }
  const qsizetype before = connections();
  REQUIRE(before > 0);
  Started gui;
  CHECK(gui.window().current_tab() == nullptr);
  gui.show_pins();
  CHECK(gui.find<QPushButton>("go-to-pin")->text() == "Go there, by SSH to box");
  CHECK(connections() == before);
  gui.open_tab("reports", "far (synthetic)");
  CHECK(gui.chart()->has_content());
}

TEST_CASE_METHOD(
    NewUser, "Pins lead back to their places after a restart, and are exported in their order") {
  write_pipeline(scratch / "run", 2);
  Window zoom;
  QString largest;
  {
    Started gui;
    gui.window().open({scratch / "run"});
    gui.settle();
    gui.open_view(ViewId::Memory);
    gui.click_item(gui.chart()->objectName(), 9);
    zoom_in(gui, gui.chart());
    zoom = gui.chart()->widget()->chart().window();
    gui.pin(gui.chart()->widget(), "<script>tile nine</script>");
    gui.open_view(ViewId::Operations);
    gui.choose("by", "By type");
    largest = gui.cell("operations", 0, 0);
    gui.pin(gui.find<TablePane>("operations")->view(), "By type");
    gui.press(Qt::Key_W, Qt::ControlModifier);
    gui.quit();
  }
  Started gui;
  CHECK(gui.tab_titles() == QStringList{"Start", "Pins (2)"});
  gui.show_pins();
  gui.click("pin-picture", gui.card(0));
  CHECK(gui.selection().only_tile() == TileId{9});
  CHECK(gui.chart()->widget()->chart().window() == zoom);
  gui.show_pins();
  gui.click("go-to-pin", gui.card(1));
  CHECK(gui.cell("operations", 0, 0) == largest);
  CHECK(gui.window().tabs().report_tabs().size() == 1);

  gui.show_pins();
  gui.click("previous", gui.card(1));
  auto* note = gui.find<QPlainTextEdit>("pin-note", gui.card(0));
  QTest::keyClicks(note, "First. ");
  gui.click("pins-html");
  gui.pick_file(scratch / "pins.html");
  const std::string page = read_file(scratch / "pins.html");
  CHECK_THAT(page, Contains(">" + largest.toStdString() + "</td>") &&
                       Contains("data:image/png;base64,iVBOR") && !Contains("<script>"));
  REQUIRE(page.find("&#60;script&#62;tile nine") != std::string::npos);
  CHECK(page.find("First. By type") < page.find("tile nine"));
  gui.click("pins-markdown");
  gui.pick_file(scratch / "my pins.md");
  CHECK_THAT(read_file(scratch / "my pins.md"), Contains("](my%20pins-pictures/pin-1.png)") &&
                                                    Contains("| " + largest.toStdString() + " |"));
  CHECK(QImage(qs((scratch / "my pins-pictures/pin-1.png").string())).width() > 500);

  gui.click("pins-copy");
  gui.pick_file(scratch / "sent.json");
  gui.click("close", gui.card(0));
  CHECK(read_pins(own_pins_path()).size() == 1);
  gui.click("pins-add");
  gui.pick_file(scratch / "sent.json");
  REQUIRE(gui.pins().size() == 2);
  CHECK(gui.pins().back().note == "First. By type");
}

TEST_CASE_METHOD(NewUser, "A pin whose report has changed or gone keeps its picture, and says so") {
  write_pipeline(scratch / "run", 2);
  {
    Started gui;
    gui.window().open({scratch / "run", {.view = ViewId::Liveness}});
    gui.settle();
    gui.click_item(gui.chart()->objectName(), 7);
    zoom_in(gui, gui.chart());
    gui.pin(gui.chart()->widget(), "");
    gui.press(Qt::Key_W, Qt::ControlModifier);
    gui.quit();
  }
  std::filesystem::remove_all(scratch / "run");
  Started gui;
  gui.show_pins();
  CHECK(gui.find<QLabel>("pin-warning")->text().contains("no longer"));
  CHECK_FALSE(QImage::fromData(gui.pins().front().png).isNull());
  gui.click("go-to-pin");
  REQUIRE(gui.window().current_tab()->workspace() == nullptr);
  write_pipeline(scratch / "run", 1);
  gui.click("try-again");
  CHECK(gui.find<Notice>("outcome")->text().contains("has changed"));
  CHECK(gui.selection().steps != std::vector{StepId{7}});
  CHECK_FALSE(gui.chart()->widget()->chart().is_zoomed());
  gui.show_pins();
  CHECK(gui.find<QLabel>("pin-warning")->text().contains("has changed"));
}

TEST_CASE_METHOD(NewUser, "A file of pins that cannot be read is never written over") {
  const auto [contents, cause] = GENERATE(table<std::string, std::string>(
      {{R"({"format": "tilescope-pins", "version": 2, "pins": []})", "needs a later Tilescope"},
       {R"({"format": "tile)", "is not JSON"}}));
  const Path file = own_pins_path().toStdString();
  write_file(file, contents);
  write_pipeline(scratch / "run", 1);
  {
    Started gui;
    gui.window().open({scratch / "run", {.view = ViewId::Memory}});
    gui.settle();
    gui.pin(gui.chart()->widget(), "");
    gui.open_tab("reports", "Pins (1), not saved");
    CHECK_THAT(gui.find<Notice>("pins-unsaved")->text().toStdString(),
               Contains(file.string()) && Contains(cause));
  }
  CHECK(read_file(file) == contents);
  std::filesystem::remove(file);
}

TEST_CASE_METHOD(NewUser, "Two windows keep each other's pins") {
  {
    PinStore first;
    PinStore second;
    first.add({{.id = "a"}});
    second.add({{.id = "b"}});
    first.set_note("a", "kept");
  }
  const std::vector<Pin> pins = read_pins(own_pins_path());
  REQUIRE(pins.size() == 2);
  CHECK(std::ranges::find(pins, "a", &Pin::id)->note == "kept");
}

TEST_CASE_METHOD(NewUser, "Pins of format 1 open, and ids that the report lacks are left out") {
  write_pipeline(scratch / "run", 1);
  const ReportFiles files = open_report(scratch / "run").files();
  Json stored = parse_json(R"({"format": "tilescope-pins", "version": 1, "pins": [{
      "id": "x", "title": "Live", "origin": "run", "note": "A note", "made": "2026-03-02T14:05:00Z",
      "picture": "bm90IGEgcGljdHVyZQ==", "blocks": [{"table": [{"title": "A", "cells": ["1", "2"]}, {"cells": []}]}],
      "place": {"selection": {"view": "programs", "scopes": [{"tile": 3}, {"tile": 9999}],
                              "steps": [4000000], "program": 4000000, "executed": 4000000, "layer": 1,
                              "operation": 4000000, "operator": 1, "finding": 4000000,
                              "changes": [{"action": "micro-batch-scale", "argument": "0.5"}]},
                "views": {"liveness": {"controls": {"step-tabs": 99}, "panes": {"liveness": "odd"}}}}}]})");
  Json& place = stored["pins"][0]["place"];
  place["reports"] = {{"path", files.anchor.display_path()}};
  place["stamps"][0] = {{"path", files.anchor.display_path()}, {"stamp", stamp_of(files)}};
  write_file(own_pins_path().toStdString(), stored.dump());
  Started gui;
  gui.show_pins();
  CHECK(gui.find<QPlainTextEdit>("pin-note")->toPlainText() == "A note");
  CHECK(gui.pins().front().made.toSecsSinceEpoch() == 1'772'460'300);
  gui.click("go-to-pin");
  CHECK(gui.selection().view == ViewId::Programs);
  CHECK(gui.selection().only_tile() == TileId{3});
  CHECK(gui.selection().trial.changes.at(0).scale == 0.5);
  CHECK(gui.selection().program != ProgramId{4'000'000});
  gui.visit_every_page([](const QString&) {});
}

TEST_CASE("A stored place keeps names that are not text") {
  const std::string name = "/runs/caf\xe9 100%/\n";
  const OpenRequest request{
      .path = name,
      .selection = {.variable = SelectedVariable{VariableId{3}, name},
                    .line = SourceLocation{name, 8},
                    .trial = {{Change::parse(Change::Action::Spread, name)}}}};
  const OpenRequest back = request_from(to_json(request));
  CHECK(back.path == name);
  CHECK(back.selection == request.selection);
}

}  // namespace tilescope::test
