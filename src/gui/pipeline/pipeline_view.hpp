#pragma once

#include "gui/details/view.hpp"
#include "gui/panes/table_pane.hpp"
#include "gui/pipeline/plan_page.hpp"
#include "tilescope/analysis/pipeline/stages.hpp"

namespace tilescope::gui {

/// The stages of a pipeline as they ran, and a plan for a better split.
class PipelineView : public View {
  Q_OBJECT

 public:
  explicit PipelineView(Session& session);
  ChartPane* main_chart() override;
  void let_go() override;

 private:
  void load();
  void show_pipeline(std::shared_ptr<const Pipeline> pipeline);

  ChartPane* chart_;
  TablePane* table_;
  QLabel* verdict_ = make_paragraph({}, "title");
  PlanPage* plan_;
  QTabWidget* tabs_ = nullptr;
  std::shared_ptr<const Pipeline> pipeline_;
};

}  // namespace tilescope::gui
