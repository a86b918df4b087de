#pragma once

#include "gui/details/view.hpp"
#include "gui/memory/tile_charts.hpp"

namespace tilescope::gui {

/// Memory across tiles above, and the selected tiles in detail below.
class MemoryView : public View {
  Q_OBJECT

 public:
  explicit MemoryView(Session& session);

  ChartPane* main_chart() override;
  void let_go() override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void select_fullest_if_none();

  Session& session_;
  ChartPane* main_chart_;
  TablePane* tensors_;
  VariablesGraph* variables_graph_;
  QTabWidget* charts_ = nullptr;
  JobSlot choosing_;
};

}  // namespace tilescope::gui
