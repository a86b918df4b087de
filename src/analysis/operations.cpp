#include "tilescope/analysis/operations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/name_groups.hpp"
#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

using Role = DebugContext::Role;

bool is_operation(const DebugContext& context) {
  return context.role == Role::Operation || context.role == Role::Other;
}

/// The context of `layer` that answers for `id`. A tensor's costs go to the operation above it,
/// if the layer has one.
const DebugContext* owner_in(const DebugContexts& contexts, StringId layer, ContextId id,
                             bool outermost) {
  const DebugContext* owner = nullptr;
  for (const DebugContext* at = contexts.find(id); at != nullptr; at = contexts.parent_of(*at)) {
    if (at->layer != layer) continue;
    if (owner == nullptr || outermost || is_operation(*at)) owner = at;
    if (!outermost && is_operation(*at)) break;
  }
  return owner;
}

std::vector<Operation> grouped(const std::vector<Operation>& operations,
                               const OperationQuery& query) {
  const auto key_of = name_grouper(query.group_depth, query.group_pattern);
  std::vector<Operation> groups;
  std::unordered_map<std::string, std::size_t> positions;
  for (const Operation& operation : operations) {
    const auto [position, added] = positions.try_emplace(key_of(operation.name), groups.size());
    if (added) groups.push_back({position->first, operation.type, operation.source, {}, {}, {}});
    Operation& group = groups[position->second];
    if (group.source != operation.source) group.source.reset();
    group.contexts.push_back(operation.contexts.front());
    if (!added) group.type = format_count(std::ssize(group.contexts), "operation");
    group.costs += operation.costs;
    group.items.insert(group.items.end(), operation.items.begin(), operation.items.end());
  }
  return groups;
}

std::string type_of(const DebugContexts& contexts, const DebugContext& context) {
  const std::string_view type = contexts.strings[context.operation_type];
  return std::string(type.empty() || !is_operation(context) ? to_string(context.role) : type);
}

}  // namespace

std::vector<std::string> software_layers(const DebugContexts& contexts) {
  std::vector<bool> seen(contexts.strings.size());
  std::vector<std::string> layers;
  for (const DebugContext& context : contexts.contexts) {
    if (!seen[context.layer.value] && context.layer.value != 0)
      layers.emplace_back(contexts.strings[context.layer]);
    seen[context.layer.value] = true;
  }
  // A layer that is not listed is taken to be a framework's.
  constexpr std::array<std::string_view, 7> order{"poptorch", "popart",  "onnx",  "popartbuilder",
                                                  "",         "poplibs", "poplar"};
  std::ranges::stable_sort(layers, {}, [&](const std::string& layer) {
    return std::ranges::find(order, std::ranges::count(order, layer) > 0 ? layer : "");
  });
  return layers;
}

Operations summarise_operations(const Report& report, const OperationQuery& query,
                                const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  const std::vector<std::string> layers = software_layers(contexts);
  if (layers.empty()) throw_not_captured("debug.cbor", "has no contexts of any software layer");
  Operations result{.layer = query.layer.empty() ? layers.front() : query.layer};
  const auto first = std::ranges::find(
      contexts.contexts, result.layer,
      [&](const DebugContext& context) { return contexts.strings[context.layer]; });
  if (first == contexts.contexts.end())
    throw std::invalid_argument(fmt::format("This report has no layer {}. It has {}.", query.layer,
                                            fmt::join(layers, ", ")));
  const StringId layer = first->layer;
  result.attribution = attribute_costs(report, progress);

  std::unordered_map<std::uint32_t, std::size_t> positions;
  const auto row_for = [&](const DebugContext& context) -> Operation& {
    const auto [position, added] = positions.try_emplace(context.id.value, result.rows.size());
    if (added)
      result.rows.push_back({context_name(contexts, context),
                             type_of(contexts, context),
                             user_line(contexts, context.id),
                             {context.id},
                             {},
                             {}});
    return result.rows[position->second];
  };
  // A framework's tensors get a row only if they have costs of their own.
  for (const DebugContext& context : contexts.contexts) {
    if (context.layer == layer && context.role != Role::Tensor &&
        owner_in(contexts, layer, context.id, query.outermost) == &context)
      row_for(context);
    progress.throw_if_cancelled();
  }
  Operation rest{.name = "unattributed"};
  Costs attributed;
  for (std::uint32_t position = 0; position < result.attribution->items.size(); ++position) {
    const CostItem& item = result.attribution->items[position];
    const DebugContext* owner = owner_in(contexts, layer, item.contexts[0], query.outermost);
    if (owner == nullptr) owner = owner_in(contexts, layer, item.contexts[1], query.outermost);
    Operation& row = owner != nullptr ? row_for(*owner) : rest;
    row.items.push_back(position);
    row.costs += item.costs;
    if (owner != nullptr) attributed += item.costs;
  }
  if (query.group_depth || !query.group_pattern.empty()) result.rows = grouped(result.rows, query);
  std::ranges::stable_sort(result.rows, std::greater(),
                           [](const Operation& row) { return row.costs.bytes(); });
  rest.costs = remainder_of(result.attribution->total, attributed);
  if (result.attribution->coverage.bytes) result.rows.push_back(std::move(rest));
  return result;
}

std::optional<std::uint32_t> Operations::row_of(const DebugContexts& contexts, ContextId id) const {
  for (const DebugContext* at = contexts.find(id); at != nullptr; at = contexts.parent_of(*at)) {
    if (contexts.strings[at->layer] != layer) continue;
    const auto row = std::ranges::find_if(rows, [at](const Operation& operation) {
      return std::ranges::count(operation.contexts, at->id) > 0;
    });
    if (row != rows.end()) return static_cast<std::uint32_t>(row - rows.begin());
  }
  return std::nullopt;
}

}  // namespace tilescope
