#pragma once

#include "gui/widgets/controls.hpp"
#include "gui/widgets/text.hpp"

namespace tilescope::gui {

/// A search field with next, previous and a count. Its owner does the searching.
class SearchBox : public QWidget {
  Q_OBJECT

 public:
  SearchBox();

  [[nodiscard]] std::string text() const { return edit_->text().toStdString(); }
  /// Goes to the first of them, if there are any.
  void set_match_count(std::size_t count);

 Q_SIGNALS:
  void text_changed();
  void match_wanted(std::size_t index);

 private:
  void step(bool forwards);
  void announce();

  QLineEdit* edit_ = make_line_edit("search", tr("Search"), 170);
  QLabel* position_ = make_label({}, "muted");
  std::size_t count_ = 0;
  std::size_t index_ = 0;
};

}  // namespace tilescope::gui
