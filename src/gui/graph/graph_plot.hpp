#pragma once

#include "gui/charts/colour_scale.hpp"
#include "gui/charts/plot.hpp"
#include "gui/graph/graph_layout.hpp"
#include "tilescope/present/operation_tables.hpp"

namespace tilescope::gui {

/// Draws a GraphLayout. Items from 0 up are nodes, by id; those below are arrows.
class GraphPlot : public Plot {
 public:
  /// `metric` colours the closed boxes; null leaves them plain. `focus` is shown first.
  GraphPlot(std::shared_ptr<const GraphLayout> layout, const CostColumn* metric,
            std::optional<OperationGraph::NodeId> focus);

  [[nodiscard]] Window extent() const override;
  [[nodiscard]] Window start() const override;
  [[nodiscard]] Zoom zoom() const override { return Zoom::Uniform; }
  [[nodiscard]] double narrowest() const override { return 240; }
  [[nodiscard]] QMarginsF margins(const QFontMetricsF& /*font*/) const override {
    return {2, 2, 2, 4};
  }
  void paint(QPainter& painter, const Frame& frame) const override;
  void paint_overview(QPainter& painter, const Frame& frame) const override;
  [[nodiscard]] std::vector<LegendEntry> legend() const override;
  [[nodiscard]] std::optional<Item> item_at(const Frame& frame, QPointF pixel) const override;
  [[nodiscard]] QString describe(Item item) const override;
  [[nodiscard]] Window bounds_of(Item item) const override;

 private:
  [[nodiscard]] const OperationGraph& graph() const { return *layout_->graph; }

  [[nodiscard]] QString scale_name(bool high) const;
  [[nodiscard]] QString subtitle(const OperationGraph::Node& node) const;
  void paint_box(QPainter& painter, const GraphLayout::Box& box, bool with_text) const;
  void paint_arrows(QPainter& painter, const QRectF& visible, double scale) const;

  std::shared_ptr<const GraphLayout> layout_;
  const CostColumn* metric_;
  std::optional<OperationGraph::NodeId> focus_;
  ColourScale colours_;
  /// For each arrow.
  std::vector<QPointF> label_points_;
};

}  // namespace tilescope::gui
