#pragma once

#include <QHeaderView>
#include <QTableView>
#include <functional>

#include "gui/panes/table_model.hpp"

namespace tilescope::gui {

/// A header whose titles can take two lines.
class TitleHeader : public QHeaderView {
 public:
  TitleHeader() : QHeaderView(Qt::Horizontal) {}

  void set_two_lines(bool two_lines);
  /// Broken at the space that leaves it narrowest.
  [[nodiscard]] QString in_two_lines(const QString& title) const;
  [[nodiscard]] QSize sizeHint() const override;

 protected:
  void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override;

 private:
  bool two_lines_ = false;
};

/// Keeps a table within its width. As room gets short, text columns narrow, titles take two lines,
/// and at last the columns at the right are left out, though never the name or the main figure.
class ColumnFitter : public QObject {
 public:
  /// `left_out` is told how many columns have no room, whenever that may have changed.
  ColumnFitter(QTableView* view, TitleHeader* header, TableModel* model,
               std::function<void(int)> left_out);

  /// After a new table or a new font. `hidden` are the keys of the columns that the user has
  /// hidden.
  void measure(const QStringList& hidden);
  /// Leaves no column out. The table then scrolls sideways.
  void show_all(bool all);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Need {
    int section = 0;
    bool is_text = false;
    /// Widths.
    int cells = 0;
    int one_line_title = 0;
    int two_line_title = 0;
  };

  [[nodiscard]] int wanted(const Need& need, bool two_lines) const;
  [[nodiscard]] int least(const Need& need, bool two_lines) const;
  [[nodiscard]] int least(const std::vector<Need>& needs, bool two_lines) const;
  [[nodiscard]] std::vector<Need> those_that_fit(int room) const;
  void fit();

  QTableView* view_;
  TitleHeader* header_;
  TableModel* model_;
  std::function<void(int)> left_out_;
  std::vector<Need> needs_;
  /// The column that says what a row is.
  std::optional<int> name_section_;
  bool shows_all_ = false;
  bool fitting_ = false;
};

}  // namespace tilescope::gui
