#pragma once

#include <QListWidget>

#include "gui/charts/chart_pane.hpp"
#include "gui/panes/table_pane.hpp"
#include "tilescope/analysis/what_if/what_if.hpp"

namespace tilescope::gui {

/// A list of changes to variables, and each tile's live peak after them.
class WhatIfPage : public QWidget {
  Q_OBJECT

 public:
  explicit WhatIfPage(Session& session);

  void add_change(const Change& change);

 private:
  QWidget* make_editor();
  void load();
  void show_outcome(const WhatIf& outcome);

  ChartPane* chart_;
  TablePane* tiles_;
  QListWidget* list_ = new QListWidget;
  QLabel* verdict_ = make_label({}, "good");
  QLabel* explanation_ = make_paragraph();
  std::vector<Change> changes_;
};

}  // namespace tilescope::gui
