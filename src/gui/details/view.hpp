#pragma once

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
  /// For a Poplar report and for a SigmaStar log. Null where the side menu does not offer it.
  View* (*for_poplar)(Session&);
  View* (*for_log)(Session&) = nullptr;

  [[nodiscard]] bool suits(const ReportFiles& files) const {
    return (files.is_layer_log() ? for_log : for_poplar) != nullptr;
  }
  /// A view that does not suit the report says why in its panes.
  [[nodiscard]] View* make(Session& session) const {
    const ReportFiles& files = session.report().files();
    return (files.is_layer_log() == suits(files) ? for_log : for_poplar)(session);
  }
  [[nodiscard]] QString shortcut() const {
    return QString("Ctrl+%1").arg((static_cast<int>(id) + 1) % 10);
  }
};

}  // namespace tilescope::gui
