#include "gui/graph/level_layout.hpp"

#include <gvc.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <span>
#include <stdexcept>
#include <string>

namespace tilescope::gui {
namespace {

constexpr double points_per_inch = 72;
/// dot cannot be interrupted, and its time grows steeply with edges. Any more are drawn straight.
std::size_t most_routed_links(std::size_t boxes) {
  return std::max<std::size_t>(128, boxes * 3 / 2);
}

// Graphviz 2.42 takes its strings as char*.
void declare(Agraph_t* graph, int kind, std::string name, std::string value) {
  agattr(graph, kind, name.data(), value.data());
}

void set_inches(Agnode_t* node, std::string name, double pixels) {
  agset(node, name.data(), QByteArray::number(pixels / points_per_inch).data());
}

QPainterPath route_of(Agedge_t* edge, double height) {
  QPainterPath path;
  const splines* curves = edge == nullptr ? nullptr : ED_spl(edge);
  if (curves == nullptr || curves->size < 1 || curves->list->size < 1) return path;
  const auto point = [height](pointf at) { return QPointF(at.x, height - at.y); };
  const std::span points(curves->list->list, static_cast<std::size_t>(curves->list->size));
  path.moveTo(point(points.front()));
  for (std::size_t i = 1; i + 2 < points.size(); i += 3)
    path.cubicTo(point(points[i]), point(points[i + 1]), point(points[i + 2]));
  if (curves->list->eflag != 0) path.lineTo(point(curves->list->ep));
  return path;
}

QPainterPath straight(const QRectF& from, const QRectF& to, Direction direction) {
  if (direction == Direction::Right) {
    const bool rightwards = from.center().x() <= to.center().x();
    QPainterPath path({rightwards ? from.right() : from.left(), from.center().y()});
    path.lineTo(rightwards ? to.left() : to.right(), to.center().y());
    return path;
  }
  const bool downwards = from.center().y() <= to.center().y();
  QPainterPath path({from.center().x(), downwards ? from.bottom() : from.top()});
  path.lineTo(to.center().x(), downwards ? to.top() : to.bottom());
  return path;
}

}  // namespace

LevelLayout lay_out_level(const std::vector<QSizeF>& sizes,
                          const std::vector<std::pair<std::size_t, std::size_t>>& links,
                          Direction direction) {
  // Graphviz keeps its state in globals.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static GVC_t* const context = gvContext();

  std::string name = "level";
  const std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph(
      agopen(name.data(), Agdirected, nullptr), agclose);
  for (const auto& [key, value] :
       {std::pair("ranksep", "0.55"), {"nodesep", "0.3"}, {"nslimit", "4"}, {"mclimit", "0.5"}})
    declare(graph.get(), AGRAPH, key, value);
  if (direction == Direction::Right) {
    declare(graph.get(), AGRAPH, "rankdir", "LR");
    // The labels of edges then lie between the ranks.
    declare(graph.get(), AGRAPH, "ranksep", "1.6");
  }
  // Without these, boxes that nothing joins would form one long row.
  declare(graph.get(), AGRAPH, "pack", "16");
  declare(graph.get(), AGRAPH, "packmode", "array_t");
  for (const auto& [key, value] : {std::pair("shape", "box"),
                                   {"label", ""},
                                   {"fixedsize", "true"},
                                   {"width", "1"},
                                   {"height", "1"}})
    declare(graph.get(), AGNODE, key, value);

  std::vector<Agnode_t*> nodes;
  for (const QSizeF& size : sizes) {
    nodes.push_back(agnode(graph.get(), std::to_string(nodes.size()).data(), 1));
    set_inches(nodes.back(), "width", size.width());
    set_inches(nodes.back(), "height", size.height());
  }
  // Links between neighbours in the list shape the picture most, so they are the ones routed.
  std::vector<std::size_t> order(links.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::max(links[i].first, links[i].second) - std::min(links[i].first, links[i].second);
  });
  order.resize(std::min(order.size(), most_routed_links(sizes.size())));
  std::vector<Agedge_t*> edges(links.size());
  // Gradients run against most edges of a training graph. dot would break each such cycle at
  // random, so it is given the way back as a second edge forwards.
  const std::set all(links.begin(), links.end());
  const auto turned = [&](std::size_t i) {
    return links[i].first > links[i].second && all.contains({links[i].second, links[i].first});
  };
  for (const std::size_t i : order) {
    const auto [from, to] = links[i];
    edges[i] =
        agedge(graph.get(), nodes[turned(i) ? to : from], nodes[turned(i) ? from : to], nullptr, 1);
  }
  if (gvLayout(context, graph.get(), "dot") != 0)
    throw std::runtime_error("Graphviz's dot layout failed or is not installed");

  const boxf bounds = GD_bb(graph.get());
  LevelLayout layout{{bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y}, {}, {}};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    layout.boxes.emplace_back(QPointF(), sizes[i])
        .moveCenter({ND_coord(nodes[i]).x - bounds.LL.x, bounds.UR.y - ND_coord(nodes[i]).y});
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    QPainterPath route = route_of(edges[i], bounds.UR.y).translated(-bounds.LL.x, 0);
    if (turned(i)) route = route.toReversed();
    layout.arrows.push_back(route.isEmpty() ? straight(layout.boxes[links[i].first],
                                                       layout.boxes[links[i].second], direction)
                                            : route);
  }
  gvFreeLayout(context, graph.get());
  return layout;
}

}  // namespace tilescope::gui
