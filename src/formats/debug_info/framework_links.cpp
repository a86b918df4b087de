#include "formats/debug_info/framework_links.hpp"

#include <algorithm>
#include <unordered_map>

namespace tilescope::formats::debug_info {
namespace {

using Role = DebugContext::Role;

std::vector<StringId> layers_in(const DebugContexts& contexts) {
  std::vector<StringId> layers;
  std::vector<bool> seen(contexts.strings.size());
  for (const DebugContext& context : contexts.contexts) {
    if (context.layer.value != 0 && !seen[context.layer.value]) layers.push_back(context.layer);
    seen[context.layer.value] = true;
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
  std::vector<bool> is_frameworks(contexts.strings.size());
  for (const StringId layer : contexts.layers)
    is_frameworks[layer.value] = std::ranges::count(table.layers, contexts.strings[layer]) > 0;
  std::ranges::sort(facts.with_source_keys);
  for (DebugContext& context : contexts.contexts) {
    if (contexts.strings[context.layer] == table.line_layer) {
      context.located_in_framework =
          table.line_is_in_keys && !std::ranges::binary_search(facts.with_source_keys, context.id);
      continue;
    }
    if (contexts.strings[context.file].ends_with(".py")) continue;
    const DebugContext* above = &context;
    while (above != nullptr && !is_frameworks[above->layer.value])
      above = contexts.parent_of(*above);
    context.located_in_framework = above != nullptr;
  }
}

/// An operation of a higher layer was optimised away when all that it became was.
void settle_discarded(const FrameworkFacts& facts, DebugContexts& contexts) {
  if (std::ranges::none_of(contexts.contexts,
                           [](const DebugContext& context) { return context.discarded; }))
    return;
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

struct MarkedName {
  std::optional<TensorRole> role;
  /// The name of the tensor that it was made for.
  std::string_view base;
};

MarkedName take_prefixes(const FrameworkTable& table, std::string_view name) {
  MarkedName marked{{}, name};
  // In a subgraph the name has the graph's scope in front, so a mark may be anywhere.
  std::size_t outermost = std::string_view::npos;
  for (const RoleMark& prefix : table.tensor_prefixes) {
    const std::size_t position = name.find(prefix.text);
    if (position == std::string_view::npos) continue;
    if (position < outermost) {
      outermost = position;
      marked.role = prefix.role;
    }
    const std::string_view rest = name.substr(position + prefix.text.size());
    if (rest.size() < marked.base.size()) marked.base = rest;
  }
  return marked;
}

std::optional<TensorRole> role_by_type(const FrameworkTable& table, std::string_view name,
                                       std::string_view type) {
  // A mark that is not in the table: the framework made it for some purpose of its own.
  if (name.find("___") != std::string_view::npos) return std::nullopt;
  const auto found = std::ranges::find(table.tensor_types, type, &RoleMark::text);
  if (found == table.tensor_types.end()) return std::nullopt;
  return found->role;
}

/// "encoder/0/fc" for both "encoder/0/fc/Matmul" and "model.encoder.0.fc.weight".
std::string module_of(std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '.', '/');
  if (path.starts_with("model/")) path.erase(0, std::string_view("model/").size());
  const std::size_t slash = path.rfind('/');
  path.resize(slash == std::string::npos ? 0 : slash);
  return path;
}

/// Finds the user's operation that a tensor without a parent belongs to.
class TensorOwners {
 public:
  TensorOwners(std::vector<FrameworkFacts::TensorUse> uses, const DebugContexts& contexts)
      : contexts_(contexts), uses_(std::move(uses)) {
    std::ranges::sort(uses_);
    for (const DebugContext& context : contexts.contexts) {
      if (users_operation(&context) == &context)
        by_module_.try_emplace(module_of(contexts.strings[context.name]), context.id);
    }
    by_module_.erase("");
  }

  [[nodiscard]] ContextId of(const MarkedName& name) const {
    const bool is_result = name.role == TensorRole::Activation || name.role == TensorRole::Stash ||
                           name.role == TensorRole::Gradient;
    if (const DebugContext* writer = is_result ? first_user(name.base, true) : nullptr)
      return writer->id;
    if (const DebugContext* reader = first_user(name.base, false)) return reader->id;
    const auto in_module = by_module_.find(module_of(name.base));
    return in_module == by_module_.end() || !name.role ? ContextId() : in_module->second;
  }

 private:
  /// The nearest operation of the user's layer. Null under a tensor, which could make a cycle.
  [[nodiscard]] const DebugContext* users_operation(const DebugContext* context) const {
    const DebugContext* found = nullptr;
    for (; context != nullptr; context = contexts_.parent_of(*context)) {
      if (context->role == Role::Tensor) return nullptr;
      if (found == nullptr && context->layer == contexts_.layers.front() && !context->discarded)
        found = context;
    }
    return found;
  }

  [[nodiscard]] const DebugContext* first_user(std::string_view tensor, bool writes) const {
    for (const FrameworkFacts::TensorUse& use :
         std::ranges::equal_range(uses_, std::hash<std::string_view>()(tensor), {},
                                  &FrameworkFacts::TensorUse::name_hash)) {
      if (use.writes != writes) continue;
      if (const DebugContext* operation = users_operation(contexts_.find(use.operation)))
        return operation;
    }
    return nullptr;
  }

  const DebugContexts& contexts_;
  std::vector<FrameworkFacts::TensorUse> uses_;
  std::unordered_map<std::string, ContextId> by_module_;
};

void describe_tensors(const FrameworkTable& table, FrameworkFacts& facts, DebugContexts& contexts) {
  std::optional<TensorOwners> owners;
  for (const DebugContext& context : contexts.contexts) {
    if (context.role != Role::Tensor) continue;
    const std::string_view name = contexts.strings[context.name];
    MarkedName marked = take_prefixes(table, name);
    if (!marked.role)
      marked.role = role_by_type(table, name, contexts.strings[context.operation_type]);
    if (marked.role) contexts.tensors[context.id].role = marked.role;

    const DebugContext* top = &context;
    while (const DebugContext* above = contexts.parent_of(*top)) top = above;
    if (top->role != Role::Tensor || contexts.owner_of(*top) != nullptr) continue;
    if (!owners) owners.emplace(std::move(facts.tensor_uses), contexts);
    if (const ContextId operation = owners->of(marked); operation.value != 0)
      contexts.tensors[top->id].operation = operation;
  }
}

void find_role_hints(const FrameworkTable& table, DebugContexts& contexts) {
  for (const RoleMark& hint : table.operation_hints) {
    for (const DebugContext& context : contexts.contexts) {
      if (context.layer == contexts.layers.front() &&
          contexts.strings[context.name].find(hint.text) != std::string_view::npos)
        contexts.role_hints.try_emplace(context.id, hint.role);
    }
  }
}

}  // namespace

void apply_framework(FrameworkFacts facts, DebugContexts& contexts) {
  contexts.layers = layers_in(contexts);
  std::vector<std::string> names;
  names.reserve(contexts.layers.size());
  for (const StringId layer : contexts.layers) names.emplace_back(contexts.strings[layer]);
  const FrameworkTable* table = table_for(names);
  contexts.framework = framework_of(names);
  order_layers(table, contexts);
  if (table == nullptr) return;
  if (table->repeats_operations &&
      contexts.strings[contexts.layers.front()] == table->layers.front())
    contexts.repeating_layer = contexts.layers.front();
  mark_framework_locations(*table, facts, contexts);
  settle_discarded(facts, contexts);
  pass_placements_up(contexts);
  describe_tensors(*table, facts, contexts);
  find_role_hints(*table, contexts);
}

}  // namespace tilescope::formats::debug_info
