#include "analysis/graph/dataflow.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "analysis/attribution/sources.hpp"

namespace tilescope::graph {
namespace {

using Role = DebugContext::Role;
using EdgeSource = OperationGraph::EdgeSource;

/// Finds the row that a context belongs to.
class Rows {
 public:
  Rows(const DebugContexts& contexts, const Operations& operations) : contexts_(contexts) {
    for (std::uint32_t row = 0; row < operations.rows.size(); ++row) {
      for (const ContextId id : operations.rows[row].contexts) by_context_[id.value] = row;
    }
  }

  [[nodiscard]] std::optional<std::uint32_t> of(ContextId id) const {
    for (const DebugContext* at = contexts_.find(id); at != nullptr;
         at = contexts_.parent_of(*at)) {
      if (const auto found = by_context_.find(at->id.value); found != by_context_.end())
        return found->second;
    }
    return std::nullopt;
  }

 private:
  const DebugContexts& contexts_;
  std::unordered_map<std::uint32_t, std::uint32_t> by_context_;
};

bool is_library(std::string_view layer) {
  return layer == "poplar" || layer == "poplibs";
}

/// Edges from the inputs and outputs that the contexts of `naming_layer` list. That may be a layer
/// below the one shown: poptorch names no tensors, but the popart operations under it do.
void add_context_edges(const PoplarReport& report, const Rows& rows, std::string_view naming_layer,
                       Dataflow& flow, const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  const bool own_layer = naming_layer == flow.operations.layer;
  std::unordered_map<std::string, std::uint32_t> producers;
  std::unordered_map<std::string, std::string> descriptions;
  std::vector<std::pair<std::string, std::uint32_t>> uses;
  // In the layers above, an operation that a call replaced still stands, with these tensors.
  std::set<ContextId> replaced_by_call;
  for (const auto& [call, operations] : contexts.outlined) {
    for (const DebugContexts::OutlinedOperation& operation : operations) {
      if (!own_layer) replaced_by_call.insert(operation.original);
    }
  }
  for (const DebugContext& context : contexts.contexts) {
    const bool is_tensor = context.role == Role::Tensor;
    if (!is_tensor && contexts.layer_name_of(context) != naming_layer) continue;
    if (context.discarded && !replaced_by_call.contains(context.id)) continue;
    progress.report("Reading tensors", contexts.position_of(context), contexts.contexts.size());
    const Part<ContextFlow> details = report.context_flow(context);
    if (is_tensor) descriptions[details->tensor] = details->shape_and_type;
    const std::optional<std::uint32_t> row = rows.of(context.id);
    if (!row) continue;
    // A weight or an input comes from whatever declared it, unless an operation writes it.
    if (is_tensor) producers.try_emplace(details->tensor, *row);
    for (const std::string& tensor : details->outputs) {
      if (!is_tensor) producers[tensor] = *row;
    }
    for (const std::string& tensor : details->inputs) uses.emplace_back(tensor, *row);
    if (!own_layer || is_tensor) continue;
    flow.places[*row].subgraph = details->graph;
    for (const ContextId id : details->stands_for) {
      if (const auto inner = rows.of(id); inner && inner != row) flow.places[*inner].inside = row;
    }
  }
  std::set<std::tuple<std::uint32_t, std::uint32_t, std::string_view>> seen;
  for (const auto& [tensor, consumer] : uses) {
    const auto producer = producers.find(tensor);
    if (producer == producers.end() || producer->second == consumer ||
        !seen.emplace(producer->second, consumer, tensor).second)
      continue;
    flow.edges.push_back({producer->second, consumer, tensor, descriptions[tensor]});
  }
  if (!flow.edges.empty()) flow.source = EdgeSource::ContextTensors;
}

/// An edge to each user of a variable from the one before it in the program.
void add_variable_edges(const PoplarReport& report, Dataflow& flow, const Progress& progress) {
  const auto* operands = report.compute_set_operands(progress).get();
  const auto* variables = report.unlowered_variables(progress).get();
  if (operands == nullptr || variables == nullptr) return;
  std::unordered_map<std::uint32_t, std::string_view> names;
  for (const UnloweredVariable& variable : *variables) names[variable.id.value] = variable.name;
  const DebugContexts& contexts = *report.debug_contexts(progress);
  const VariableSources sources(report, progress);
  const auto describe = [&](UnloweredId id) {
    const DebugContext* context = contexts.find(sources.context(id).value_or(ContextId()));
    return context != nullptr ? report.context_flow(*context)->shape_and_type : std::string();
  };

  // Program ids follow the pre-order walk of the tree.
  std::map<ProgramId, std::pair<std::uint32_t, const CostItem*>> runs;
  for (std::uint32_t row = 0; row < flow.operations.rows.size(); ++row) {
    for (const std::uint32_t position : flow.operations.rows[row].items) {
      const CostItem& item = flow.operations.attribution->items[position];
      const bool is_one_call = item.callers[1].value != 0;
      if (item.program && item.compute_set && !is_one_call &&
          !flow.operations.rows[row].contexts.empty())
        runs[*item.program] = {row, &item};
    }
  }
  std::unordered_map<std::uint32_t, std::uint32_t> last_users;
  std::set<std::tuple<std::uint32_t, std::uint32_t, UnloweredId>> seen;
  for (const auto& [program, run] : runs) {
    progress.throw_if_cancelled();
    const auto [row, item] = run;
    flow.places[row];
    const auto set =
        std::ranges::lower_bound(*operands, item->compute_set, {}, &ComputeSetOperands::id);
    if (set == operands->end() || set->id != item->compute_set) continue;
    for (const UnloweredId variable : set->variables) {
      const std::uint32_t before =
          std::exchange(last_users.try_emplace(variable.value, row).first->second, row);
      if (before == row || !seen.emplace(before, row, variable).second) continue;
      const std::string_view name = names[variable.value];
      flow.edges.push_back(
          {before, row, name.empty() ? "(unnamed)" : std::string(name), describe(variable)});
    }
  }
  if (!flow.edges.empty()) flow.source = EdgeSource::SharedVariables;
}

Dataflow from_contexts(const PoplarReport& report, const std::string& layer,
                       const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  Dataflow flow{summarise_operations(report, {.layer = layer}, progress)};
  const Rows rows(contexts, flow.operations);
  std::vector<std::string> naming_layers = software_layers(contexts);
  naming_layers.insert(naming_layers.begin(), layer);
  for (std::size_t i = 0; i < naming_layers.size() && flow.edges.empty() && !is_library(layer);
       ++i) {
    if (!is_library(naming_layers[i]) && (i == 0 || naming_layers[i] != layer))
      add_context_edges(report, rows, naming_layers[i], flow, progress);
  }
  if (flow.edges.empty()) add_variable_edges(report, flow, progress);

  for (const Dataflow::Edge& edge : flow.edges) flow.places[edge.from];
  for (std::uint32_t row = 0; row < flow.operations.rows.size(); ++row) {
    const std::vector<ContextId>& ids = flow.operations.rows[row].contexts;
    const DebugContext* context = ids.empty() ? nullptr : contexts.find(ids.front());
    if (context != nullptr && (context->role == Role::Operation || context->role == Role::Other ||
                               context->role == Role::ComputeSet))
      flow.places[row];
  }
  for (auto& [row, place] : flow.places) {
    const std::optional<std::uint32_t> caller =
        rows.of(contexts.find(flow.operations.rows[row].contexts.front())->parent);
    if (!place.inside && caller && flow.places.contains(*caller)) place.inside = caller;
  }
  return flow;
}

/// Compute sets in the order that they were added, and a node for each variable that is read
/// before any of them writes it.
Dataflow from_serialized_graph(const SerializedGraph& graph) {
  Dataflow flow{.source = EdgeSource::SerializedGraph};
  const auto add_node = [&](const std::string& name, const std::string& type) {
    flow.operations.rows.push_back({.name = name, .type = type});
    return flow.places.try_emplace(static_cast<std::uint32_t>(flow.operations.rows.size() - 1))
        .first->first;
  };
  std::map<SerializedGraph::VariableIndex, std::uint32_t> writers;
  for (std::size_t index = 0; index < graph.compute_sets.size(); ++index) {
    const SerializedGraph::ComputeSet& set = graph.compute_sets[index];
    const std::string type = set.vertices.empty()
                                 ? "compute set"
                                 : graph.vertex_types[set.vertices.begin()->first.value].name;
    const std::uint32_t row =
        add_node(set.name.empty() ? "compute set " + std::to_string(index) : set.name, type);
    for (const SerializedGraph::VariableIndex read : set.reads) {
      const MappedTensor& variable = graph.variables[read.value];
      if (!writers.contains(read))
        writers[read] = add_node(variable.name.empty() ? "(unnamed)" : variable.name, "variable");
      flow.edges.push_back({writers[read], row, variable.name,
                            "[" + std::to_string(variable.elements) + "] " + variable.type});
    }
    for (const SerializedGraph::VariableIndex written : set.writes) writers[written] = row;
  }
  return flow;
}

}  // namespace

Dataflow find_dataflow(const PoplarReport& report, const std::string& layer,
                       const Progress& progress) {
  if (!layer.empty()) return from_contexts(report, layer, progress);
  std::optional<Dataflow> flow;
  if (const DebugContexts* contexts = report.debug_contexts(progress).get()) {
    for (const std::string& candidate : software_layers(*contexts)) {
      // Much of a plain Poplar program's work belongs to no PopLibs call.
      if (candidate == "poplibs" || (flow && !flow->edges.empty())) continue;
      flow = from_contexts(report, candidate, progress);
    }
  }
  if (flow && !flow->edges.empty()) return std::move(*flow);
  if (report.files().find(FileKind::SerializedGraph) != nullptr)
    return from_serialized_graph(*report.serialized_graph(progress));
  return flow ? std::move(*flow) : from_contexts(report, {}, progress);
}

}  // namespace tilescope::graph
