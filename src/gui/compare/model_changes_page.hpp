#pragma once

#include "gui/charts/chart_pane.hpp"
#include "gui/compare/pairing.hpp"

namespace tilescope::gui {

/// What changed from one SigmaStar model to another.
class ModelChangesPage : public QWidget {
  Q_OBJECT

 public:
  explicit ModelChangesPage(Pairing& pairing);

  [[nodiscard]] ChartPane* chart() const { return chart_; }

 private:
  ChartPane* chart_;
};

}  // namespace tilescope::gui
