#include "analysis/attribution/operations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/attribution/sources.hpp"
#include "analysis/attribution/step_names.hpp"
#include "analysis/name_groups.hpp"
#include "analysis/trace/run_groups.hpp"
#include "core/ranges.hpp"
#include "report/store/store.hpp"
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
  for (const DebugContext* at = contexts.find(id); at != nullptr; at = contexts.owner_of(*at)) {
    if (contexts.layer_of(*at) != layer || at->discarded) continue;
    if (owner == nullptr || outermost || is_operation(*at)) owner = at;
    if (!outermost && is_operation(*at)) break;
  }
  return owner;
}

void merge_into(Operation& whole, const Operation& part) {
  if (whole.source != part.source) whole.source.reset();
  if (whole.placement != part.placement) whole.placement = {};
  append(whole.contexts, part.contexts);
  whole.costs += part.costs;
  append(whole.items, part.items);
}

/// For a layer that writes a context for each instruction that an operation becomes.
std::vector<Operation> without_repeats(std::vector<Operation> operations) {
  std::vector<Operation> distinct;
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  for (Operation& operation : operations) {
    const auto [position, added] =
        positions.try_emplace({operation.name, operation.type}, distinct.size());
    if (added) {
      distinct.push_back(std::move(operation));
      continue;
    }
    // Only some of its instructions may have the line, or the IPU.
    Operation& known = distinct[position->second];
    if (!known.source) known.source = operation.source;
    if (!known.placement.ipu) known.placement = operation.placement;
    operation.source = known.source;
    operation.placement = known.placement;
    merge_into(known, operation);
  }
  return distinct;
}

std::vector<Operation> grouped(const std::vector<Operation>& operations,
                               const std::function<std::string(const Operation&)>& key_of) {
  std::vector<Operation> groups;
  std::vector<std::int64_t> sizes;
  std::unordered_map<std::string, std::size_t> positions;
  for (const Operation& operation : operations) {
    const auto [position, added] = positions.try_emplace(key_of(operation), groups.size());
    if (added) {
      groups.push_back(operation);
      groups.back().name = position->first;
      sizes.push_back(1);
      continue;
    }
    merge_into(groups[position->second], operation);
    groups[position->second].type = format_count(++sizes[position->second], "operation");
  }
  return groups;
}

/// Largest first, in bytes or else in cycles.
void arrange(const OperationQuery& query, Operations& operations) {
  std::vector<Operation>& rows = operations.rows;
  if (query.by != OperationQuery::By::Operation) {
    const bool by_type = query.by == OperationQuery::By::Type;
    std::map<std::string, std::int64_t> executions;
    const auto key_of = [by_type](const Operation& row) {
      return by_type ? row.type : scope_of(row.name);
    };
    for (const Operation& row : rows) executions[key_of(row)] += row.costs.executions;
    rows = grouped(rows, key_of);
    for (Operation& row : rows) {
      if (by_type) row.type = row.name;
      row.costs.executions = executions[row.name];
      if (row.costs.executions > 0)
        row.costs.cycles_per_execution =
            per_run(row.costs[Measure::RunCycles], row.costs.executions);
    }
  }
  if (query.group_depth || !query.group_pattern.empty()) {
    const auto key_of = name_grouper(query.group_depth, query.group_pattern);
    rows = grouped(rows, [&](const Operation& row) { return key_of(row.name); });
  }
  const bool has_bytes = operations.attribution->coverage.bytes;
  std::ranges::stable_sort(rows, std::greater(), [has_bytes](const Operation& row) {
    return has_bytes ? row.costs.bytes() : row.costs[Measure::RunCycles];
  });
}

std::string type_of(const DebugContexts& contexts, const DebugContext& context) {
  const std::string_view type = contexts.operation_type_of(context);
  return std::string(type.empty() || !is_operation(context) ? to_string(context.role) : type);
}

Operations operations_of_contexts(const PoplarReport& report, const OperationQuery& query,
                                  const Progress& progress) {
  if (!query.peak_of && report.files().find(FileKind::DebugInfo) != nullptr)
    report.load_together({attribute_costs, report.held(&PoplarReport::debug_contexts)}, progress);
  const DebugContexts& contexts = *report.debug_contexts(progress);
  const std::vector<std::string> layers = software_layers(contexts);
  if (layers.empty()) throw_not_captured("debug.cbor", "has no contexts of any software layer");
  Operations result{.layer = query.layer.empty() ? layers.front() : query.layer};
  const auto named = std::ranges::find(layers, result.layer);
  if (named == layers.end())
    throw std::invalid_argument(fmt::format("This report has no layer {}. It has {}.", query.layer,
                                            fmt::join(layers, ", ")));
  const StringId layer = contexts.layers[static_cast<std::size_t>(named - layers.begin())];
  result.attribution = query.peak_of ? attribute_peak(report, *query.peak_of, progress)
                                     : attribute_costs(report, progress);

  std::unordered_map<std::uint32_t, std::size_t> positions;
  const auto row_for = [&](const DebugContext& context) -> Operation& {
    const auto [position, added] = positions.try_emplace(context.id.value, result.rows.size());
    if (added)
      result.rows.push_back({context_name(contexts, context),
                             type_of(contexts, context),
                             user_line(contexts, context.id),
                             {context.id},
                             {},
                             {},
                             placement_of(contexts, context.id)});
    return result.rows[position->second];
  };
  // A framework's tensors get a row only if they have costs of their own.
  for (const DebugContext& context : contexts.contexts) {
    if (contexts.layer_of(context) == layer && context.role != Role::Tensor &&
        owner_in(contexts, layer, context.id, query.outermost) == &context)
      row_for(context);
    progress.throw_if_cancelled();
  }
  Operation rest{.name = "unattributed"};
  Costs attributed;
  for (std::uint32_t position = 0; position < result.attribution->items.size(); ++position) {
    const CostItem& item = result.attribution->items[position];
    const DebugContext* owner = nullptr;
    for (const ContextId candidate : item.candidates()) {
      if (owner == nullptr) owner = owner_in(contexts, layer, candidate, query.outermost);
    }
    Operation& row = owner != nullptr ? row_for(*owner) : rest;
    row.items.push_back(position);
    row.costs += item.costs;
    if (owner != nullptr) attributed += item.costs;
  }
  if (query.peak_of)
    std::erase_if(result.rows, [](const Operation& row) { return row.items.empty(); });
  if (layer == contexts.repeating_layer) result.rows = without_repeats(std::move(result.rows));
  arrange(query, result);
  rest.costs.values = remainder_of(result.attribution->total, attributed).values;
  if (result.attribution->coverage.bytes) result.rows.push_back(std::move(rest));
  return result;
}

}  // namespace

std::vector<std::string> software_layers(const DebugContexts& contexts) {
  std::vector<std::string> layers;
  layers.reserve(contexts.layers.size());
  for (const StringId layer : contexts.layers) layers.emplace_back(contexts.strings[layer]);
  return layers;
}

bool has_only_trace_operations(const PoplarReport& report, const Progress& progress) {
  return report.files().find(FileKind::Trace) != nullptr && !report.debug_contexts(progress);
}

Operations summarise_operations(const PoplarReport& report, const OperationQuery& query,
                                const Progress& progress) {
  if (has_only_trace_operations(report, progress) && !query.peak_of) {
    if (!query.layer.empty() && query.layer != trace_layer)
      throw std::invalid_argument(
          "This report has no software layers, only the names of its steps.");
    Operations result = operations_of_trace(report, progress);
    arrange(query, result);
    return result;
  }
  const bool is_plain = query.layer.empty() && !query.outermost && !query.group_depth &&
                        query.group_pattern.empty() && !query.peak_of &&
                        query.by == OperationQuery::By::Operation;
  if (!is_plain) return operations_of_contexts(report, query, progress);
  // The attribution has an entry of its own.
  auto [layer, rows] = report.client().store().index().get("operations", progress, [&] {
    Operations made = operations_of_contexts(report, query, progress);
    return std::pair(std::move(made.layer), std::move(made.rows));
  });
  return {std::move(layer), std::move(rows), attribute_costs(report, progress)};
}

std::optional<std::uint32_t> Operations::row_of(const DebugContexts& contexts, ContextId id) const {
  for (const DebugContext* at = contexts.find(id); at != nullptr; at = contexts.owner_of(*at)) {
    if (contexts.layer_name_of(*at) != layer) continue;
    const auto row = std::ranges::find_if(
        rows, [at](const Operation& operation) { return has(operation.contexts, at->id); });
    if (row != rows.end()) return static_cast<std::uint32_t>(row - rows.begin());
  }
  return std::nullopt;
}

}  // namespace tilescope
