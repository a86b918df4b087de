#pragma once

#include "formats/profile/relations/checker.hpp"
#include "model/liveness.hpp"
#include "model/variables.hpp"

namespace tilescope::formats::profile {

/// Where a variable lies.
struct Placed {
  Bytes offset = 0;
  Bytes end = 0;
  EqClassId eq_class;
  VariableId id;
};

/// Those that take memory, by offset.
std::vector<Placed> placed_by_offset(std::span<const Variable> variables);

/// Counts a case for each pair of one tile's variables that share addresses. It fails if they are
/// ever live together.
void test_overlaps(const Liveness& liveness, std::span<const Placed> by_offset, const Tally& tally);

}  // namespace tilescope::formats::profile
