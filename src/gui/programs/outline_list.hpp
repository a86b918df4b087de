#pragma once

#include <QTableView>

#include "gui/programs/outline_model.hpp"

namespace tilescope::gui {

/// Draws an OutlineModel as a tree, and behaves as one.
class OutlineList : public QTableView {
  Q_OBJECT

 public:
  using LineId = ProgramOutline::LineId;

  OutlineList();

  [[nodiscard]] OutlineModel& lines() const { return *model_; }
  [[nodiscard]] std::optional<LineId> current_line() const;
  /// Opens, scrolls to and selects it, without a signal.
  void show_line(LineId line);
  /// Where the arrow that opens a row is.
  [[nodiscard]] QRect arrow_rect(int row) const;

 Q_SIGNALS:
  void line_chosen(tilescope::ProgramOutline::LineId line);
  /// A double click or Enter on a call.
  void function_wanted(tilescope::ProgramId body);

 protected:
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void toggle(LineId line);
  void activate(LineId line);

  OutlineModel* model_ = new OutlineModel(this);
  bool quiet_ = false;
};

}  // namespace tilescope::gui
