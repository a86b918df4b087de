#pragma once

#include <compare>
#include <cstdint>

namespace tilescope {

/// An index of one kind of thing. Ids of different kinds do not convert into each other.
template <typename Tag>
struct Id {
  std::uint32_t value = 0;
  auto operator<=>(const Id&) const = default;
};

using TileId = Id<struct TileTag>;
using IpuId = Id<struct IpuTag>;
/// A lowered variable: the piece of a variable that sits on one tile.
using VariableId = Id<struct VariableTag>;
/// A variable as the program declared it, or a group that the compiler named.
using UnloweredId = Id<struct UnloweredTag>;
using CategoryId = Id<struct CategoryTag>;
/// A class of variables that are live at the same steps.
using EqClassId = Id<struct EqClassTag>;
/// A position in the pre-order walk of the program tree.
using StepId = Id<struct StepTag>;
using ProgramId = Id<struct ProgramTag>;
using ComputeSetId = Id<struct ComputeSetTag>;
using VertexTypeId = Id<struct VertexTypeTag>;
using ContextId = Id<struct ContextTag>;
using StringId = Id<struct StringTag>;

/// Signed, so that differences need no second type.
using Bytes = std::int64_t;
using Cycles = std::int64_t;

}  // namespace tilescope
