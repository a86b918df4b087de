#include "model/programs.hpp"

#include <set>

#include "core/ranges.hpp"

namespace tilescope {

std::string program_label(ProgramId id, std::string_view name, std::string_view type) {
  if (!name.empty()) return std::string(name);
  return std::string(type) + " (program " + std::to_string(id.value) + ")";
}

std::vector<ProgramId> Programs::within(std::optional<ProgramId> root) const {
  if (!root) return first_ids<ProgramId>(programs.size());
  std::set<ProgramId> found;
  for (std::vector<ProgramId> waiting{*root}; !waiting.empty();) {
    const ProgramId id = waiting.back();
    waiting.pop_back();
    if (!found.insert(id).second) continue;
    append(waiting, children(id));
    if (const std::optional<ProgramId> callee = (*this)[id].callee) waiting.push_back(*callee);
  }
  return {found.begin(), found.end()};
}

std::map<ComputeSetId, ProgramId> Programs::by_compute_set() const {
  std::map<ComputeSetId, ProgramId> first;
  for (ProgramId id; id.value < programs.size(); ++id.value) {
    if (const std::optional<ComputeSetId> set = (*this)[id].compute_set)
      first.try_emplace(*set, id);
  }
  return first;
}

}  // namespace tilescope
