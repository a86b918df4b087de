#include "gui/user.hpp"

#include <QApplication>
#include <QMenuBar>
#include <QSpinBox>
#include <QTabBar>

namespace tilescope::test {
namespace {

constexpr int most_presses = 300;

QAction* action_titled(const QWidget* menu, const QString& title) {
  for (QAction* action : menu->actions()) {
    if (action->text().remove('&') == title) return action;
  }
  throw std::runtime_error("no menu item is titled " + title.toStdString());
}

void press_until(const Driver& gui, Qt::Key key, const std::function<bool()>& done,
                 Qt::KeyboardModifiers modifiers = {}) {
  for (int presses = 0; presses < most_presses && !done(); ++presses)
    QTest::keyClick(QGuiApplication::focusWindow(), key, modifiers);
  gui.settle();
  REQUIRE(done());
}

}  // namespace

void User::tab_to(const QWidget* widget) const {
  press_until(gui_, Qt::Key_Tab, [widget] { return widget->hasFocus(); });
}

void User::choose_in(QMenu* menu, const QStringList& titles) const {
  REQUIRE(QTest::qWaitFor([menu] { return menu->isVisible(); }));
  QAction* action = action_titled(menu, titles.front());
  if (has_mouse_) {
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
  } else {
    for (int presses = 0; presses < most_presses && menu->activeAction() != action; ++presses)
      QTest::keyClick(menu, Qt::Key_Down);
    QTest::keyClick(menu, Qt::Key_Return);
  }
  if (titles.size() > 1) choose_in(action->menu(), titles.mid(1));
}

void User::choose_from_menu(const QStringList& titles) const {
  QMenuBar* bar = gui_.window().menuBar();
  QAction* action = action_titled(bar, titles.front());
  if (has_mouse_) {
    gui_.click(bar, bar->actionGeometry(action).center());
  } else {
    gui_.press(QKeySequence::mnemonic(action->text())[0].key(), Qt::AltModifier);
  }
  choose_in(action->menu(), titles.mid(1));
  gui_.window().activateWindow();
  gui_.settle();
}

void User::open_view(ViewId view) const {
  const QKeyCombination keys =
      QKeySequence(all_views()[static_cast<std::size_t>(view)].shortcut())[0];
  if (has_mouse_) gui_.open_view(view);
  if (!has_mouse_) gui_.press(keys.key(), keys.keyboardModifiers());
  REQUIRE(gui_.selection().view == view);
}

void User::open_tab(const QString& tabs, const QString& title) const {
  if (has_mouse_) {
    gui_.open_tab(tabs, title);
    return;
  }
  const QTabBar* bar = gui_.find<QTabWidget>(tabs)->tabBar();
  tab_to(bar);
  int wanted = 0;
  while (wanted < bar->count() && bar->tabText(wanted) != title) ++wanted;
  press_until(gui_, wanted > bar->currentIndex() ? Qt::Key_Right : Qt::Key_Left,
              [&] { return bar->currentIndex() == wanted; });
}

void User::choose(const QString& combo, const QString& item) const {
  const auto* box = gui_.find<QComboBox>(combo);
  const int wanted = box->findText(item);
  CAPTURE(item);
  REQUIRE(wanted >= 0);
  if (has_mouse_) {
    gui_.click(combo);
    // A release that soon after the list opens would be taken for the end of the first click.
    QTest::qWait(QApplication::doubleClickInterval() + 50);
    QAbstractItemView* list = box->view();
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                      list->visualRect(box->model()->index(wanted, 0)).center());
    gui_.window().activateWindow();
    gui_.settle();
  } else {
    tab_to(box);
    press_until(gui_, wanted > box->currentIndex() ? Qt::Key_Down : Qt::Key_Up,
                [&] { return box->currentIndex() == wanted; });
  }
  REQUIRE(box->currentText() == item);
}

void User::push(const QString& button) const {
  if (has_mouse_) {
    gui_.click(button);
  } else {
    tab_to(gui_.find<QAbstractButton>(button));
    gui_.press(Qt::Key_Space);
  }
}

void User::follow_link(const QString& pane, const QString& text) const {
  if (has_mouse_) {
    gui_.click_link(pane, text);
    return;
  }
  const QTextBrowser* view = gui_.find<InfoPane>(pane)->view();
  CAPTURE(text, view->toPlainText());
  press_until(gui_, Qt::Key_Tab,
              [&] { return view->hasFocus() && view->textCursor().selectedText().contains(text); });
  gui_.press(Qt::Key_Return);
}

void User::pick_row(const QString& table, const QString& text, int column, bool extend) const {
  const auto* pane = gui_.find<TablePane>(table);
  QTableView* view = pane->view();
  const QModelIndexList matches = pane->model()->match(pane->model()->index(0, column),
                                                       Qt::DisplayRole, text, 1, Qt::MatchExactly);
  CAPTURE(text);
  REQUIRE(matches.size() == 1);
  const Qt::KeyboardModifiers modifiers = extend ? Qt::ShiftModifier : Qt::NoModifier;
  if (has_mouse_) {
    view->scrollTo(matches.front());
    gui_.click(view->viewport(), view->visualRect(matches.front()).center(), modifiers);
    return;
  }
  tab_to(view);
  const int wanted = matches.front().row();
  press_until(
      gui_, wanted > view->currentIndex().row() ? Qt::Key_Down : Qt::Key_Up,
      [&] { return view->currentIndex().row() == wanted; }, modifiers);
  if (!view->selectionModel()->isRowSelected(wanted)) gui_.press(Qt::Key_Space);
}

void User::pick_in_row(const QString& chart, int row) const {
  ChartWidget* widget = gui_.find<ChartPane>(chart)->widget();
  const Frame frame = widget->geometry_of_chart().plot;
  const Plot* plot = widget->chart().plot();
  QPointF at(frame.area.center().x(), frame.y_pixel(row + 0.5));
  if (has_mouse_) {
    while (at.x() < frame.area.right() && plot->item_at(frame, at).value_or(-1) < 0) at.rx() += 1;
    gui_.click(widget, at);
    return;
  }
  tab_to(widget);
  const auto pointer_row = [&] { return static_cast<int>(frame.value_at(widget->pointer()).y()); };
  press_until(gui_, Qt::Key_L, [&] {
    return plot->item_at(frame, {widget->pointer().x(), at.y()}).value_or(-1) >= 0;
  });
  press_until(gui_, pointer_row() < row ? Qt::Key_K : Qt::Key_I,
              [&] { return pointer_row() == row; });
  gui_.press(Qt::Key_Space);
}

void User::step_up(const QString& spin_box) const {
  const auto* box = gui_.find<QSpinBox>(spin_box);
  if (has_mouse_) {
    gui_.click(box, {box->width() - 7.0, 6});
  } else {
    tab_to(box);
    gui_.press(Qt::Key_Up);
  }
}

void User::go_back() const {
  if (has_mouse_) gui_.click("back");
  if (!has_mouse_) gui_.press(Qt::Key_Left, Qt::AltModifier);
}

}  // namespace tilescope::test
