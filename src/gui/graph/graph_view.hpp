#pragma once

#include "gui/details/cost_panes.hpp"
#include "gui/details/headline.hpp"
#include "gui/details/view.hpp"
#include "gui/graph/graph_layout.hpp"
#include "gui/widgets/search_box.hpp"

namespace tilescope::gui {

/// Operations as boxes that open and close, joined by their tensors.
class GraphView : public View {
  Q_OBJECT

 public:
  explicit GraphView(Session& session);

  ChartPane* main_chart() override { return chart_; }
  [[nodiscard]] const GraphLayout* current_layout() const { return layout_.get(); }
  void let_go() override;

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  using NodeId = OperationGraph::NodeId;

  /// What it had chosen when it let go. The same report and layer number their nodes alike.
  struct LeftState {
    std::optional<NodeId> selected;
    std::optional<ContextId> followed;
  };

  void add_options();
  void drop_graph();
  void resume(const LeftState& left);
  void select_node(NodeId node);
  void load();
  void lay_out(std::optional<NodeId> focus);
  void draw(std::optional<NodeId> focus);
  void toggle(NodeId node);
  void choose(NodeId node);
  /// Selects the node here, opening whatever it is inside.
  void reveal(NodeId node);
  void follow_operation();

  Session& session_;
  Headline* headline_ = new Headline(session_);
  CostPanes* details_;
  ChartPane* chart_;
  TablePane* tensors_;
  QComboBox* layer_;
  QComboBox* metric_;
  SearchBox* search_ = new SearchBox;
  std::vector<std::string> layers_;
  /// Empty lets the analysis choose.
  std::string chosen_layer_;
  Part<DebugContexts> contexts_;
  std::shared_ptr<const OperationGraph> graph_;
  std::shared_ptr<GraphLayouter> layouter_;
  std::shared_ptr<const GraphLayout> layout_;
  std::set<NodeId> open_;
  /// The same while there is no graph. The next one numbers its nodes afresh.
  std::set<std::string> open_paths_;
  std::optional<LeftState> left_;
  std::optional<NodeId> selected_;
  std::optional<ContextId> followed_;
  std::vector<NodeId> matches_;
};

}  // namespace tilescope::gui
