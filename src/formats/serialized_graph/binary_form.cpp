#include <capnp/serialize.h>

#include "formats/serialized_graph/graph_builder.hpp"
#include "graph.capnp.h"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::serialized_graph {
namespace {

constexpr std::uint8_t float_type = 15;
constexpr std::uint64_t largest_file_bytes = std::uint64_t{8} << 30U;

std::string text(capnp::Text::Reader reader) {
  return {reader.begin(), reader.size()};
}

kj::Array<capnp::word> read_words(const File& file, const Progress& progress) {
  constexpr std::size_t chunk_bytes = 8U << 20U;
  if (file.size_bytes() > largest_file_bytes)
    throw_unreadable(file.display_path(), "is larger than 8 GiB, the limit for this kind of file");
  auto words = kj::heapArray<capnp::word>(file.size_bytes() / sizeof(capnp::word));
  const std::span bytes(words.asChars().begin(), words.asChars().size());
  for (std::size_t at = 0; at < bytes.size(); at += chunk_bytes) {
    progress.report("Reading the serialized graph", at, bytes.size());
    const std::span chunk = bytes.subspan(at, std::min(chunk_bytes, bytes.size() - at));
    if (file.read(at, chunk) < chunk.size())
      throw_unreadable(file.display_path(), "was cut short after it was opened",
                       "Reload the report.");
  }
  return words;
}

void read_declarations(wire::Graph::Reader root, GraphBuilder& builder) {
  SerializedGraph& graph = builder.graph();
  const wire::TargetInfo::Reader target = root.getTargetInfo();
  graph.ipus = target.getNumIpus();
  graph.tiles_per_ipu = target.getTilesPerIpu();
  graph.bytes_per_tile = target.getMemoryBytesPerTile();
  for (const std::uint32_t offset : target.getMemoryElementOffsets())
    graph.element_offsets.push_back(offset);
  for (const auto variable : root.getVars()) {
    const std::string type =
        variable.getType() == float_type ? "float" : "type " + std::to_string(variable.getType());
    graph.variables.push_back(
        {text(variable.getName()), type, variable.getNumElements(), variable.getIsConstant(), {}});
    for (const auto mapping : variable.getTileMapping()) {
      const auto region = mapping.getRegion();
      builder.add_mapping(mapping.getTile(), region.getBegin(), region.getEnd());
    }
  }
  for (const auto type : root.getVertexTypes()) {
    graph.vertex_types.push_back({text(type.getName()), type.getKind() == 1, type.getSize(), {}});
    for (const auto field : type.getFields())
      graph.vertex_types.back().fields.push_back({text(field.getName()), text(field.getType())});
  }
}

void read_compute_set(wire::ComputeSet::Reader compute_set, GraphBuilder& builder) {
  builder.add_compute_set(text(compute_set.getName()));
  for (const auto vertex : compute_set.getVertices()) {
    builder.add_vertex(vertex.getVertexType(), vertex.getTile());
    for (const auto edge : vertex.getEdges()) {
      builder.add_edge(edge.getOrdinal());
      for (const auto part : edge.getRegions()) {
        const auto region = part.getRegion();
        builder.add_region(part.getVarId(), region.getBegin(), region.getEnd());
      }
    }
  }
}

}  // namespace

SerializedGraph read_binary(const File& file, const Progress& progress) {
  const kj::Array<capnp::word> words = read_words(file, progress);
  if (capnp::expectedSizeInWordsFromPrefix(words) > words.size())
    throw_unreadable(file.display_path(), "is cut short, or is not a Cap'n Proto message");
  try {
    // Real graphs exceed the default limit. One pass reads each word once, so only pointers
    // that overlap on purpose can reach this one.
    capnp::FlatArrayMessageReader message(words,
                                          {.traversalLimitInWords = (2 * words.size()) + 1024});
    const auto root = message.getRoot<wire::Graph>();
    GraphBuilder builder(file, progress);
    read_declarations(root, builder);
    for (const auto compute_set : root.getComputeSets()) read_compute_set(compute_set, builder);
    return builder.finish();
  } catch (const kj::Exception& error) {
    throw_unreadable(file.display_path(),
                     std::string("is damaged: ") + error.getDescription().cStr());
  }
}

}  // namespace tilescope::formats::serialized_graph
