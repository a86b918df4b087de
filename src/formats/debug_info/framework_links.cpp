#include <algorithm>

#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "formats/debug_info/passes.hpp"

namespace tilescope::formats::debug_info {
namespace {

using Role = DebugContext::Role;

std::vector<StringId> layers_in(const DebugContexts& contexts) {
  std::vector<StringId> layers;
  std::vector<bool> seen(contexts.strings.size());
  for (const ContextSite& site : contexts.sites) {
    if (site.layer.value == 0 || seen[site.layer.value]) continue;
    layers.push_back(site.layer);
    seen[site.layer.value] = true;
  }
  return layers;
}

/// The framework's layers, then any that are not known, then PopLibs and Poplar.
void order_layers(const FrameworkTable* table, DebugContexts& contexts) {
  constexpr std::string_view unknown;
  std::vector<std::string_view> order;
  if (table != nullptr) order = table->layers;
  order.insert(order.end(), {unknown, "poplibs", "poplar"});
  std::ranges::stable_sort(contexts.layers, {}, [&](StringId layer) {
    const auto found = std::ranges::find(order, contexts.strings[layer]);
    return found != order.end() ? found : std::ranges::find(order, unknown);
  });
}

/// A framework's C++ has whatever paths its build had, so it is told by its layer. So are the calls
/// that it makes into Poplar.
void mark_framework_locations(const FrameworkTable& table, FrameworkFacts& facts,
                              DebugContexts& contexts) {
  struct SiteKind {
    bool is_of_line_layer = false;
    bool is_of_framework_layer = false;
    bool is_python = false;
  };
  const std::vector<SiteKind> kinds = each_of(contexts.sites, [&](const ContextSite& site) {
    const std::string_view layer = contexts.strings[site.layer];
    return SiteKind{layer == table.line_layer, has(table.layers, layer),
                    contexts.strings[site.file].ends_with(".py")};
  });
  std::ranges::sort(facts.with_source_keys);
  const auto is_in_framework = [&](const DebugContext& context) {
    if (kinds[context.site.value].is_of_line_layer) {
      return table.line_is_in_keys &&
             !std::ranges::binary_search(facts.with_source_keys, context.id);
    }
    if (kinds[context.site.value].is_python) return false;
    const DebugContext* above = &context;
    while (above != nullptr && !kinds[above->site.value].is_of_framework_layer)
      above = contexts.parent_of(*above);
    return above != nullptr;
  };
  for_each_stretch_in_parallel(
      contexts.contexts.size(), 65'536, [&](std::size_t first, std::size_t end) {
        for (DebugContext& context : std::span(contexts.contexts).subspan(first, end - first))
          context.located_in_framework = is_in_framework(context);
      });
}

/// An operation of a higher layer was optimised away when all that it became was.
void settle_discarded(const FrameworkFacts& facts, DebugContexts& contexts) {
  if (!facts.has_discarded) return;
  std::vector<bool> live(contexts.contexts.size());
  const auto mark_live = [&](const DebugContext* at) {
    for (; at != nullptr && !live[contexts.position_of(*at)]; at = contexts.parent_of(*at))
      live[contexts.position_of(*at)] = true;
  };
  for (const ContextId id : facts.kept) mark_live(contexts.find(id));
  for (const DebugContext& context : contexts.contexts) {
    if (context.role == Role::Variable || context.role == Role::ComputeSet ||
        context.role == Role::Program)
      mark_live(&context);
  }
  // An original that a call took the place of still runs, in the function.
  for (const auto& [call, operations] : contexts.outlined) {
    for (const DebugContexts::OutlinedOperation& operation : operations) {
      if (const DebugContext* original = contexts.find(operation.original))
        mark_live(contexts.parent_of(*original));
    }
  }
  for (DebugContext& context : contexts.contexts) {
    if (live[contexts.position_of(context)]) context.discarded = false;
    if (!context.discarded) continue;
    for (const DebugContext* above = contexts.parent_of(context);
         above != nullptr && !above->discarded && !live[contexts.position_of(*above)];
         above = contexts.parent_of(*above))
      contexts.contexts[contexts.position_of(*above)].discarded = true;
  }
}

/// A gradient shares its forward operation's parent, so the earliest stage is the forward pass's.
void pass_placements_up(DebugContexts& contexts) {
  const std::map<ContextId, StagePlacement> stated = contexts.placements;
  for (const auto& [id, placement] : stated) {
    const DebugContext* context = contexts.find(id);
    if (context == nullptr) continue;
    for (const DebugContext* above = contexts.parent_of(*context); above != nullptr;
         above = contexts.parent_of(*above)) {
      const auto [entry, added] = contexts.placements.try_emplace(above->id, placement);
      const std::optional<std::uint32_t> known = entry->second.pipeline_stage;
      if (placement.pipeline_stage && (!known || placement.pipeline_stage < known))
        entry->second = placement;
    }
  }
}

}  // namespace

const FrameworkTable* apply_framework(FrameworkFacts& facts, DebugContexts& contexts) {
  contexts.layers = layers_in(contexts);
  std::vector<std::string> names;
  names.reserve(contexts.layers.size());
  for (const StringId layer : contexts.layers) names.emplace_back(contexts.strings[layer]);
  const FrameworkTable* table = table_for(names);
  contexts.framework = framework_of(names);
  order_layers(table, contexts);
  if (table == nullptr) return nullptr;
  if (table->repeats_operations &&
      contexts.strings[contexts.layers.front()] == table->layers.front())
    contexts.repeating_layer = contexts.layers.front();
  mark_framework_locations(*table, facts, contexts);
  settle_discarded(facts, contexts);
  pass_placements_up(contexts);
  return table;
}

}  // namespace tilescope::formats::debug_info
