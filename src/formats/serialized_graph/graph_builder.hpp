#pragma once

#include <set>

#include "formats/serialized_graph/serialized_graph.hpp"

namespace tilescope::formats::serialized_graph {

/// Collects either form of the graph, and checks every index in it: several fields of the binary
/// form are inferred, and a wrong guess shows up as an index out of range.
class GraphBuilder {
 public:
  GraphBuilder(const File& file, const Progress& progress) : file_(file), progress_(progress) {}

  /// For the target, variables and vertex types, which come before compute sets.
  SerializedGraph& graph() { return graph_; }
  /// These add to the last variable, compute set, vertex or edge.
  void add_mapping(std::uint32_t tile, std::uint32_t begin, std::uint32_t end);
  void add_compute_set(std::string name);
  void add_vertex(std::uint32_t type, std::uint32_t tile);
  void add_edge(std::uint32_t field);
  void add_region(std::uint32_t variable, std::uint32_t begin, std::uint32_t end);
  SerializedGraph finish();

 private:
  void require(bool holds, const char* what) const;
  void require_tile(std::uint32_t tile) const;
  void close_compute_set();

  const File& file_;
  const Progress& progress_;
  SerializedGraph graph_;
  VertexTypeId vertex_type_;
  bool edge_reads_ = false;
  bool edge_writes_ = false;
  std::set<SerializedGraph::VariableIndex> reads_;
  std::set<SerializedGraph::VariableIndex> writes_;
};

SerializedGraph read_binary(const File& file, const Progress& progress);
SerializedGraph read_json(const File& file, const Progress& progress);

}  // namespace tilescope::formats::serialized_graph
