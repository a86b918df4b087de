#pragma once

#include "gui/charts/colour_scale.hpp"
#include "gui/charts/plot.hpp"
#include "gui/graph/graph_layout.hpp"

namespace tilescope::gui {

/// What the boxes of a graph say beside their names.
struct BoxFigures {
  using Node = OperationGraph::Node;

  /// Colours the closed boxes. Without it they are plain.
  std::function<std::int64_t(const Node&)> value;
  std::function<QString(std::int64_t)> value_text;
  /// The second line of an operation's box.
  std::function<QString(const Node&)> subtitle;
  std::function<void(const Node&, Tooltip&)> describe;
};

enum class EdgeLabels : std::uint8_t { Shapes, Names, None };

/// Draws a GraphLayout. Items from 0 up are nodes, by id; those below are arrows.
class GraphPlot : public Plot {
 public:
  /// `focus` is shown first.
  GraphPlot(std::shared_ptr<const GraphLayout> layout, BoxFigures figures,
            std::optional<OperationGraph::NodeId> focus, EdgeLabels labels = EdgeLabels::Shapes);

  [[nodiscard]] Window extent() const override;
  [[nodiscard]] Window start() const override;
  [[nodiscard]] Zoom zoom() const override { return Zoom::Uniform; }
  [[nodiscard]] double narrowest() const override { return 240; }
  [[nodiscard]] QMarginsF margins(const QFontMetricsF& /*font*/) const override {
    return {2, 2, 2, 4};
  }
  void paint(QPainter& painter, const Frame& frame) const override;
  [[nodiscard]] bool has_overview() const override { return false; }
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
  BoxFigures figures_;
  std::optional<OperationGraph::NodeId> focus_;
  EdgeLabels labels_;
  ColourScale colours_;
  /// For each arrow.
  std::vector<QPointF> label_points_;
};

}  // namespace tilescope::gui
