#pragma once

#include "gui/compare/pairing.hpp"
#include "gui/panes/table_pane.hpp"

namespace tilescope::gui {

/// The verdict on a change, and the groups that it is made of.
class OutcomePanes : public QObject {
  Q_OBJECT

 public:
  OutcomePanes(Pairing& pairing, QObject* parent);

  /// For the caller to lay out.
  [[nodiscard]] QWidget* verdict() const { return verdict_pane_; }
  [[nodiscard]] QWidget* groups() const { return tabs_; }

 private:
  TablePane* make_table(Grouping grouping);

  Pairing& pairing_;
  DataPane* verdict_pane_;
  QLabel* verdict_ = make_paragraph();
  QTabWidget* tabs_ = nullptr;
};

}  // namespace tilescope::gui
