#pragma once

#include "gui/driver.hpp"

namespace tilescope::test {

/// Takes the steps of the manual with the mouse alone, or with keys alone. With keys, it reaches
/// each control by pressing Tab.
class User {
 public:
  enum class Device : std::uint8_t { Mouse, Keys };

  User(Driver& gui, Device device) : gui_(gui), has_mouse_(device == Device::Mouse) {}

  /// The titles of a menu of the window and of its items, without their '&'.
  void choose_from_menu(const QStringList& titles) const;
  void open_view(ViewId view) const;
  void open_tab(const QString& tabs, const QString& title) const;
  void choose(const QString& combo, const QString& item) const;
  void push(const QString& button) const;
  void follow_link(const QString& pane, const QString& text) const;
  /// The first row whose cell in `column` is `text`. With `extend`, Shift is held.
  void pick_row(const QString& table, const QString& text, int column = 0,
                bool extend = false) const;
  /// Clicks the item of a chart that lies at `row` of its rows and is the first past the middle.
  void pick_in_row(const QString& chart, int row) const;
  void step_up(const QString& spin_box) const;
  void go_back() const;

 private:
  void tab_to(const QWidget* widget) const;
  void choose_in(QMenu* menu, const QStringList& titles) const;

  Driver& gui_;
  bool has_mouse_;
};

}  // namespace tilescope::test
