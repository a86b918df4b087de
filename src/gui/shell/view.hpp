#pragma once

#include <span>

#include "gui/charts/chart_pane.hpp"

namespace tilescope::gui {

/// One page of the side menu.
class View : public QWidget {
  Q_OBJECT

 public:
  /// The chart that --export writes, brought to the front.
  virtual ChartPane* main_chart() = 0;
};

struct ViewInfo {
  ViewId id;
  /// As --view takes it, and the name of its icon.
  const char* name;
  const char* title;
  View* (*make)(Session&);
};

/// In the order of the side menu, and of ViewId.
std::span<const ViewInfo> all_views();

}  // namespace tilescope::gui
