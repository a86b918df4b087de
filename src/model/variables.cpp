#include "model/variables.hpp"

#include <algorithm>

namespace tilescope {

const Variable* TileVariables::find(VariableId id) const {
  // A tile's ids usually count up without holes.
  if (!variables.empty()) {
    const std::size_t likely = id.value - variables.front().id.value;
    if (likely < variables.size() && variables[likely].id == id) return &variables[likely];
  }
  const auto found = std::ranges::lower_bound(variables, id, {}, &Variable::id);
  return found != variables.end() && found->id == id ? &*found : nullptr;
}

std::vector<AddressRange> occupied_ranges(const std::vector<Variable>& variables) {
  std::vector<AddressRange> ranges;
  for (const Variable& variable : variables) {
    if (variable.size > 0) ranges.push_back({variable.offset, variable.end()});
  }
  std::ranges::sort(ranges, {}, &AddressRange::begin);
  std::vector<AddressRange> merged;
  for (const AddressRange& range : ranges) {
    if (!merged.empty() && range.begin <= merged.back().end) {
      merged.back().end = std::max(merged.back().end, range.end);
    } else {
      merged.push_back(range);
    }
  }
  return merged;
}

}  // namespace tilescope
