#include "gui/graph/graph_layout.hpp"

#include <algorithm>

namespace tilescope::gui {
namespace {

constexpr double padding = 14;

/// Labels that need more are elided.
QSizeF closed_size(const OperationGraph::Node& node) {
  return {std::clamp((7.2 * static_cast<double>(node.label.size())) + 26, 150.0, 280.0), 40};
}

}  // namespace

GraphLayout GraphLayouter::lay_out(const std::set<NodeId>& open, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  GraphLayout result{graph_, level_of(OperationGraph::root, open, progress).size, {}, {}};
  place(OperationGraph::root, {}, open, result);
  return result;
}

const LevelLayout& GraphLayouter::level_of(NodeId id, const std::set<NodeId>& open,
                                           const Progress& progress) {
  const std::vector<NodeId>& children = (*graph_)[id].children;
  std::vector<QSizeF> sizes;
  for (const NodeId child : children) {
    sizes.push_back(closed_size((*graph_)[child]));
    if (open.contains(child))
      sizes.back() =
          sizes.back().expandedTo(level_of(child, open, progress).size +
                                  QSizeF(2 * padding, padding + GraphLayout::title_height));
  }
  Level& level = levels_[id];
  if (level.sizes == sizes) return level.layout;
  progress.throw_if_cancelled();
  const auto position = [&](NodeId child) {
    return static_cast<std::size_t>(std::ranges::find(children, child) - children.begin());
  };
  std::vector<std::pair<std::size_t, std::size_t>> links;
  for (const OperationGraph::Link& link : graph_->links[id.value])
    links.emplace_back(position(link.from), position(link.to));
  level = {sizes, lay_out_level(sizes, links, direction_)};
  return level.layout;
}

void GraphLayouter::place(NodeId id, QPointF origin, const std::set<NodeId>& open,
                          GraphLayout& result) const {
  const LevelLayout& level = levels_.at(id).layout;
  for (std::size_t i = 0; i < level.arrows.size(); ++i)
    result.arrows.push_back({&graph_->links[id.value][i], level.arrows[i].translated(origin)});
  for (std::size_t i = 0; i < level.boxes.size(); ++i) {
    const NodeId child = (*graph_)[id].children[i];
    const QRectF rect = level.boxes[i].translated(origin);
    result.boxes.push_back({child, rect, open.contains(child)});
    if (open.contains(child))
      place(child, rect.topLeft() + QPointF(padding, GraphLayout::title_height), open, result);
  }
}

}  // namespace tilescope::gui
