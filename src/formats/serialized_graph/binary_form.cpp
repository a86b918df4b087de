#include <capnp/any.h>
#include <capnp/serialize.h>

#include <array>

#include "formats/serialized_graph/graph_builder.hpp"
#include "graph.capnp.h"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::serialized_graph {
namespace {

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

std::string type_name(std::uint8_t type, bool by_tile) {
  constexpr std::uint8_t older_float = 15;
  constexpr auto names_in_3_4 = std::to_array<const char*>(
      {"void", "bool", "char", "unsigned char", "signed char", "unsigned short", "short",
       "unsigned int", "int", "unsigned long", "long", "unsigned long long", "long long", "quarter",
       "quarter metadata", "half", "float"});
  if (by_tile && type < names_in_3_4.size()) return names_in_3_4.at(type);
  if (!by_tile && type == older_float) return "float";
  return "type " + std::to_string(type);
}

class MessageReader {
 public:
  MessageReader(wire::Graph::Reader root, GraphBuilder& builder)
      : root_(root),
        builder_(builder),
        by_tile_(root.getVars().getAs<capnp::AnyList>().getElementSize() ==
                 capnp::ElementSize::POINTER) {}

  void read() {
    read_target();
    if (by_tile_) {
      for (const auto on_tile : root_.getVars().getAs<capnp::List<capnp::List<wire::Var>>>()) {
        tile_starts_.push_back(variable_count());
        read_variables(on_tile);
      }
      tile_starts_.push_back(variable_count());
    } else {
      read_variables(root_.getVars().getAs<capnp::List<wire::Var>>());
    }
    read_vertex_types();
    for (const auto compute_set : root_.getComputeSets()) read_compute_set(compute_set);
  }

 private:
  [[nodiscard]] std::uint32_t variable_count() const {
    return static_cast<std::uint32_t>(builder_.graph().variables.size());
  }

  void read_target() {
    SerializedGraph& graph = builder_.graph();
    const wire::TargetInfo::Reader target = root_.getTargetInfo();
    graph.ipus = target.getNumIpus();
    graph.tiles_per_ipu = target.getTilesPerIpu();
    graph.bytes_per_tile = target.getMemoryBytesPerTile();
    for (const std::uint32_t offset : target.getMemoryElementOffsets())
      graph.element_offsets.push_back(offset);
  }

  void read_variables(capnp::List<wire::Var>::Reader variables) {
    for (const auto variable : variables) {
      builder_.graph().variables.push_back({text(variable.getName()),
                                            type_name(variable.getType(), by_tile_),
                                            variable.getNumElements(),
                                            variable.getIsConstant(),
                                            {}});
      for (const auto mapping : variable.getTileMapping()) {
        const auto region = mapping.getRegion();
        builder_.add_mapping(mapping.getTile(), region.getBegin(), region.getEnd());
      }
    }
  }

  void read_vertex_types() {
    std::vector<SerializedGraph::VertexType>& types = builder_.graph().vertex_types;
    for (const auto type : root_.getVertexTypes()) {
      types.push_back({text(type.getName()), type.getKind() == 1, type.getSize(), {}});
      for (const auto field : type.getFields())
        types.back().fields.push_back({text(field.getName()), text(field.getType())});
    }
  }

  void read_compute_set(wire::ComputeSet::Reader compute_set) {
    builder_.add_compute_set(text(compute_set.getName()));
    for (const auto vertex : compute_set.getVertices()) {
      builder_.add_vertex(vertex.getVertexType(), vertex.getTile());
      for (const auto edge : vertex.getEdges()) {
        builder_.add_edge(edge.getOrdinal());
        read_regions(edge.getRegions());
      }
    }
  }

  void read_regions(capnp::AnyPointer::Reader regions) {
    if (!by_tile_) {
      for (const auto part : regions.getAs<capnp::List<wire::VarRegion>>())
        add_region(part.getVarId(), part.getRegion());
      return;
    }
    for (const auto part : regions.getAs<capnp::List<wire::TileVarRegion>>())
      add_region(variable_at(part.getPlace()), part.getRegion());
  }

  void add_region(std::uint32_t variable, wire::Region::Reader region) {
    builder_.add_region(variable, region.getBegin(), region.getEnd());
  }

  /// One past the last variable for a place that has none, which the builder refuses.
  [[nodiscard]] std::uint32_t variable_at(wire::TileVarRegion::Place::Reader place) const {
    const std::size_t tile = place.getTile();
    if (tile + 1 >= tile_starts_.size() ||
        place.getPosition() >= tile_starts_[tile + 1] - tile_starts_[tile])
      return variable_count();
    return tile_starts_[tile] + place.getPosition();
  }

  wire::Graph::Reader root_;
  GraphBuilder& builder_;
  /// The layout of Poplar 3.4.
  bool by_tile_;
  /// Where each tile's variables start among all, and then how many there are.
  std::vector<std::uint32_t> tile_starts_;
};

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
    GraphBuilder builder(file, progress);
    MessageReader(message.getRoot<wire::Graph>(), builder).read();
    return builder.finish();
  } catch (const kj::Exception& error) {
    throw_unreadable(file.display_path(),
                     std::string("is damaged: ") + error.getDescription().cStr());
  }
}

}  // namespace tilescope::formats::serialized_graph
