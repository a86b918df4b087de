// What fills the fullest tile, in terms that each have a remedy.

#include <algorithm>

#include "analysis/insights/remedies.hpp"
#include "analysis/memory/categories.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::remedies {
namespace {

void add_cause(const LiveVariable& variable, const Purpose& purpose, Bytes bytes, Causes& causes) {
  if (purpose.per_sample == true) causes.per_sample += bytes;
  switch (purpose.use) {
    case MemoryUse::Activation:
      causes.activations += bytes;
      break;
    case MemoryUse::OptimiserState:
      causes.optimiser_state += bytes;
      break;
    case MemoryUse::Weight:
    case MemoryUse::Accumulator:
      causes.weights += bytes;
      break;
    case MemoryUse::Rearrangement:
      // A convolution makes such a copy whatever the user does.
      if (rules::is_of_library_product(variable.name)) break;
      causes.rearrangements += bytes;
      if (causes.largest_rearrangement.empty()) causes.largest_rearrangement = variable.name;
      break;
    case MemoryUse::Message:
    case MemoryUse::Temporary:
      causes.temporaries += bytes;
      break;
    case MemoryUse::Unknown:
      causes.unknown += bytes;
      if (causes.largest_unknown.empty()) causes.largest_unknown = variable.name;
      break;
    default:
      break;
  }
}

/// By its name, or for a temporary by the call that made it.
bool serves_product(const PoplarReport& report, const VariableRoles& roles,
                    const LiveVariable& variable, MemoryUse use) {
  if (use != MemoryUse::Temporary && use != MemoryUse::Message && use != MemoryUse::Rearrangement &&
      use != MemoryUse::Unknown)
    return false;
  if (variable.always_live) return false;
  if (rules::is_of_library_product(variable.name) ||
      contains_ignoring_case(variable.name, "partials"))
    return true;
  const std::optional<ContextId> id =
      use == MemoryUse::Temporary ? roles.context(variable.unlowered) : std::nullopt;
  if (!id) return false;
  const DebugContexts& contexts = *report.debug_contexts();
  for (const DebugContext* at = contexts.find(*id); at != nullptr; at = contexts.parent_of(*at)) {
    const std::string_view call = contexts.operation_type_of(*at);
    if (contains_ignoring_case(call, "matmul") || contains_ignoring_case(call, "convolution"))
      return true;
  }
  return false;
}

void add_precision(const LiveVariable& variable, MemoryUse use, std::string_view element_type,
                   Causes& causes) {
  if (element_type != "half" && !variable.always_live &&
      variable.name.find("partials") != std::string::npos)
    causes.partials += variable.size;
  // An optimiser's moments need the range of single precision.
  const std::optional<TensorRole> role = role_of(use);
  if (element_type != "float" || !role || role == TensorRole::OptimiserState) return;
  causes.single_precision += variable.size;
  causes.single_precision_roles.insert(*role);
}

}  // namespace

Bytes Causes::largest() const {
  return std::max({uneven, per_sample, optimiser_state, weights, unknown, rearrangements,
                   temporaries, of_products, exchange_code, vertex_state, vertex_code, profiler,
                   gaps});
}

Causes find_causes(Investigation& known) {
  const std::uint32_t tile = known.fullest().value;
  const TileMemory& memory = *known.report.tile_memory(known.progress);
  Causes causes{.gaps = memory.total_including_gaps[tile] - memory.total[tile]};
  if (const auto* categories = known.report.category_memory(known.progress).get()) {
    for (const CategoryMemory& category : *categories) {
      const CategoryGroup group = group_of(category.name);
      if (group == CategoryGroup::ExchangeCode) causes.exchange_code += category.total[tile];
      if (group == CategoryGroup::VertexState || category.name == "controlCode")
        causes.vertex_state += category.total[tile];
      if (category.name == "vertexCode") causes.vertex_code += category.total[tile];
    }
  }
  std::map<std::string, Bytes> excesses;
  if (known.report.variable_totals(known.progress)) {
    for (const rules::UnevenVariable& variable : uneven_variables(known, known.fullest()))
      excesses[variable.on_tile.name] = variable.excess;
  }
  const VariableRoles roles(known.report, known.progress);
  for (const LiveVariable& variable : known.peak().live) {
    if (rules::is_of_profiler(variable)) {
      causes.profiler += variable.size;
      continue;
    }
    Bytes excess = 0;
    if (const auto found = excesses.find(variable.name); found != excesses.end()) {
      excess = std::min(found->second, variable.size);
      found->second -= excess;
    }
    causes.uneven += excess;
    const Purpose purpose = roles.of(variable.unlowered, variable.category, variable.eq_class);
    add_cause(variable, purpose, variable.size - excess, causes);
    add_precision(variable, purpose.use, roles.element_type(variable.unlowered, variable.category),
                  causes);
    if (serves_product(known.report, roles, variable, purpose.use))
      causes.of_products += variable.size;
  }
  return causes;
}

}  // namespace tilescope::remedies
