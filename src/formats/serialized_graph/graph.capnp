# The parts of Poplar's serialized graph that Tilescope reads. The vendor publishes no schema:
# fields are ordered so that Cap'n Proto gives them the offsets seen in a real file.
@0xd1c5a7e39b04f682;

using Cxx = import "/capnp/c++.capnp";
$Cxx.namespace("tilescope::formats::serialized_graph::wire");

struct Graph {
  # List(Var) in older SDKs. In Poplar 3.4, List(List(Var)): by tile, then by position.
  vars @0 :AnyPointer;
  vertexTypes @1 :List(VertexType);
  computeSets @2 :List(ComputeSet);
  targetInfo @3 :TargetInfo;
}

struct Region {
  begin @0 :UInt32;
  end @1 :UInt32;
}

struct Var {
  numElements @0 :UInt32;
  isConstant @1 :Bool;  # Byte 4; inferred.
  alignment @2 :UInt8;  # Byte 5; inferred.
  type @3 :UInt8;       # Byte 6. 15 is float in the older layout, and half in that of 3.4.
  name @4 :Text;
  tileMapping @5 :List(Mapping);
}

struct Mapping {
  tile @0 :UInt32;  # Inferred.
  region @1 :Region;
}

struct VertexType {
  kind @0 :UInt16;  # 0 worker, 1 supervisor, 2 external exchange, 3 multi-worker.
  size @1 :UInt32;
  align @2 :UInt32;
  name @3 :Text;
  fields @4 :List(Field);
}

struct Field {
  name @0 :Text;
  type @1 :Text;
}

struct ComputeSet {
  name @0 :Text;
  vertices @1 :List(Vertex);
}

struct Vertex {
  vertexType @0 :UInt32;
  tile @1 :UInt32;  # Inferred.
  edges @2 :List(Edge);
}

struct Edge {
  ordinal @0 :UInt16;
  index @1 :UInt32;
  regions @2 :AnyPointer;  # List(VarRegion), or in Poplar 3.4 List(TileVarRegion).
}

struct TileVarRegion {
  struct Place {
    tile @0 :UInt32;
    position @1 :UInt32;
  }
  place @0 :Place;
  region @1 :Region;
}

struct VarRegion {
  varId @0 :UInt32;  # Inferred.
  region @1 :Region;
}

struct TargetInfo {
  numIpus @0 :UInt32;
  tilesPerIpu @1 :UInt32;
  memoryBytesPerTile @2 :UInt32;
  numWorkerContexts @3 :UInt32;
  memoryElementInterleavedIndex @4 :UInt32;
  memoryElementOffsets @5 :List(UInt32);
}
