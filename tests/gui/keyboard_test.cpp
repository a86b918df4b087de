#include <QAccessible>
#include <QApplication>
#include <QDialog>
#include <QTabBar>

#include "gui/driver.hpp"

namespace tilescope::test {
namespace {

std::string path_of(const QWidget* widget) {
  QString path = widget->metaObject()->className();
  for (; widget != nullptr; widget = widget->parentWidget()) {
    if (!widget->objectName().isEmpty()) path += " < " + widget->objectName();
  }
  return path.toStdString();
}

/// Presses Tab all the way round. Every control must be reached, and have a name to be read out.
void check_controls(QWidget* window) {
  QSet<QWidget*> reached;
  const auto next = [window] {
    QTest::keyClick(window->windowHandle(), Qt::Key_Tab);
    return QApplication::focusWidget();
  };
  // It stays in a text for as long as that has links.
  QWidget* const first = next();
  reached.insert(first);
  for (int stop = 0; stop < 1000; ++stop) {
    QWidget* focus = next();
    if (focus == first && reached.size() > 1) break;
    reached.insert(focus);
  }
  for (QWidget* widget : window->findChildren<QWidget*>()) {
    const bool control =
        widget->inherits("QAbstractButton") || (widget->focusPolicy() & Qt::TabFocus) != 0;
    // A combo box, a spin box and a line edit have parts that they operate themselves.
    const bool part = widget->focusProxy() != nullptr || widget->parent()->inherits("QLineEdit") ||
                      widget->parent()->inherits("QTabBar");
    if (!control || part || !widget->isVisible() || !widget->isEnabled()) continue;
    INFO(path_of(widget));
    CHECK(reached.contains(widget));
    CHECK_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty());
  }
}

void check_every_page(Driver& gui, QWidget* window, QWidget* within) {
  check_controls(window);
  for (QTabWidget* tabs : within->findChildren<QTabWidget*>()) {
    for (int page = 1; tabs->isVisible() && page < tabs->count(); ++page) {
      tabs->setCurrentIndex(page);
      gui.settle();
      check_controls(window);
    }
  }
}

}  // namespace

TEST_CASE("Tab reaches every control of every view, and each has a name") {
  const Path log = corpus("sigmastar/yolov8s-shaped");
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.runs = 1;
  sample::write_sample(options, scratch.path());
  Driver gui;
  check_controls(&gui.window());
  for (const OpenRequest& request : {OpenRequest{.path = scratch.path()},
                                     {.path = log, .logs = {.chip = "37X"}},
                                     {.path = scratch.path(), .other = scratch.path()}}) {
    const ReportTab* tab = gui.window().open(request);
    gui.settle();

    for (const ViewInfo& view : all_views()) {
      if (!view.suits(gui.session().report().files())) continue;
      gui.session().show_view(view.id);
      gui.settle();
      check_every_page(gui, &gui.window(), tab->workspace());
    }
  }
}

TEST_CASE("Tab reaches every control of the dialogs, and each has a name") {
  Driver gui;
  const auto [key, modifiers] = GENERATE(table<Qt::Key, Qt::KeyboardModifiers>(
      {{Qt::Key_Comma, Qt::ControlModifier},
       {Qt::Key_F1, Qt::NoModifier},
       {Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier}}));
  gui.press(key, modifiers);
  auto* dialog = gui.window().findChild<QDialog*>();
  REQUIRE(dialog != nullptr);
  dialog->activateWindow();
  REQUIRE(QTest::qWaitForWindowActive(dialog));
  check_every_page(gui, dialog, dialog);
}

TEST_CASE("The keyboard picks in a chart") {
  const Scratch scratch;
  sample::SampleOptions options = small_sample();
  options.runs = 1;
  sample::write_sample(options, scratch.path());
  Driver gui(scratch.path(), ViewId::Memory);
  gui.click_item("totals", 5);
  for (const Qt::Key key : {Qt::Key_L, Qt::Key_L, Qt::Key_Space, Qt::Key_L}) gui.press(key);
  CHECK(gui.selection().scopes == std::vector{Scope(TileId{7})});
  CHECK(gui.find<ChartPane>("totals")->widget()->accessibleDescription().contains("Tile 8"));
  gui.press(Qt::Key_Space, Qt::ShiftModifier);
  CHECK(gui.selection().scopes == std::vector{Scope(TileId{7}), Scope(TileId{8})});

  // Backwards from the chart are its pane's last tools, from the right.
  for (const char* name : {"full-screen", "more", "reset-zoom"}) {
    gui.press(Qt::Key_Backtab, Qt::ShiftModifier);
    CHECK(QApplication::focusWidget()->objectName() == name);
  }

  gui.open_view(ViewId::Trace);
  gui.find<ChartPane>("lanes")->widget()->setFocus();
  for (const Qt::Key key : {Qt::Key_R, Qt::Key_J, Qt::Key_J, Qt::Key_R}) gui.press(key);
  CHECK(gui.find<InfoPane>("trace-summary")->title().contains("selected range"));
}

}  // namespace tilescope::test
