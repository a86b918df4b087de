#include "formats/serialized_graph/graph_builder.hpp"

#include <limits>

#include "formats/file_checks.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::serialized_graph {

void GraphBuilder::require(bool holds, const char* what) const {
  if (!holds)
    throw_unreadable(
        file_.display_path(),
        std::string("is damaged, or not laid out like the graphs that Tilescope knows: ") + what);
}

void GraphBuilder::require_tile(std::uint32_t tile) const {
  const std::uint64_t tiles = std::uint64_t{graph_.ipus} * graph_.tiles_per_ipu;
  require(tile < most_tiles && (tiles == 0 || tile < tiles), "a tile does not exist");
}

void GraphBuilder::add_mapping(std::uint32_t tile, std::uint32_t begin, std::uint32_t end) {
  progress_.throw_if_cancelled();
  require_tile(tile);
  MappedTensor& variable = graph_.variables.back();
  require(begin <= end && end <= variable.elements, "a mapping lies outside its variable");
  variable.shares.push_back({{tile}, end - begin});
}

void GraphBuilder::close_compute_set() {
  if (graph_.compute_sets.empty()) return;
  graph_.compute_sets.back().reads.assign(reads_.begin(), reads_.end());
  graph_.compute_sets.back().writes.assign(writes_.begin(), writes_.end());
  reads_.clear();
  writes_.clear();
}

void GraphBuilder::add_compute_set(std::string name) {
  close_compute_set();
  graph_.compute_sets.push_back({.name = std::move(name)});
}

void GraphBuilder::add_vertex(std::uint32_t type, std::uint32_t tile) {
  progress_.throw_if_cancelled();
  require(type < graph_.vertex_types.size(), "a vertex has an unknown type");
  constexpr std::uint32_t unmapped = std::numeric_limits<std::uint32_t>::max();
  if (tile != unmapped) require_tile(tile);
  vertex_type_ = {type};
  ++graph_.compute_sets.back().vertices[vertex_type_];
}

void GraphBuilder::add_edge(std::uint32_t field) {
  const std::vector<SerializedGraph::Field>& fields =
      graph_.vertex_types[vertex_type_.value].fields;
  require(field < fields.size(), "an edge names a field that its vertex lacks");
  // Anywhere in the text, since a field can also be a vector of edges.
  const std::string_view type = fields[field].type;
  edge_reads_ = type.find("Input<") != std::string_view::npos ||
                type.find("InOut<") != std::string_view::npos;
  edge_writes_ = type.find("Output<") != std::string_view::npos ||
                 type.find("InOut<") != std::string_view::npos;
  ++graph_.compute_sets.back().edges;
}

void GraphBuilder::add_region(std::uint32_t variable, std::uint32_t begin, std::uint32_t end) {
  require(variable < graph_.variables.size(), "an edge names a variable that does not exist");
  require(begin <= end && end <= graph_.variables[variable].elements,
          "an edge lies outside its variable");
  if (edge_reads_) reads_.insert({variable});
  if (edge_writes_) writes_.insert({variable});
}

SerializedGraph GraphBuilder::finish() {
  require(graph_.ipus > 0, "it has no target");
  close_compute_set();
  return std::move(graph_);
}

SerializedGraph read_graph(const File& file, const Progress& progress) {
  const std::string head = file.read_string(0, 32);
  reject_placeholder(file, head);
  // The binary form starts with its number of segments, less one: a small 32-bit number.
  const bool binary = head.size() >= 4 && head[2] == 0 && head[3] == 0;
  return binary ? read_binary(file, progress) : read_json(file, progress);
}

}  // namespace tilescope::formats::serialized_graph
