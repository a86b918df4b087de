#pragma once

#include <QTreeWidget>

#include "gui/panes/data_pane.hpp"

namespace tilescope::gui {

/// Free-form keys and values, as a tree.
class ValueTreePane : public DataPane {
  Q_OBJECT

 public:
  ValueTreePane(Session& session, const char* name, const QString& title);

  void set_tree(const ValueTree& root);
  [[nodiscard]] QTreeWidget* view() const { return view_; }

 private:
  QTreeWidget* view_ = new QTreeWidget;
};

}  // namespace tilescope::gui
