#include <re2/re2.h>
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "formats/debug_info/passes.hpp"

namespace tilescope::formats::debug_info {
namespace {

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

/// "transformer/3/mlp" for "transformer/h/3/mlp". A ModuleList is never called, so PopTorch leaves
/// its name out of the names of operations.
std::string without_list_names(const std::string& module) {
  static const RE2 list(R"((^|/)[^/]+/(\d+)(/|$))", RE2::Latin1);
  std::string scope = module;
  RE2::GlobalReplace(&scope, list, R"(\1\2\3)");
  return scope;
}

/// Finds the user's operation that a tensor without a parent belongs to.
class TensorOwners {
 public:
  /// `uses` are ascending.
  TensorOwners(std::span<const FrameworkFacts::TensorUse> uses, const DebugContexts& contexts,
               std::span<const DebugContext* const> of_users_layer)
      : contexts_(contexts), uses_(uses) {
    for (const DebugContext* context : of_users_layer) {
      if (users_operation(context) == context)
        by_module_.try_emplace(module_of(contexts.strings[context->name]), context->id);
    }
    by_module_.erase("");
  }

  [[nodiscard]] ContextId of(const MarkedName& name) const {
    const bool is_result = name.role == TensorRole::Activation || name.role == TensorRole::Stash ||
                           name.role == TensorRole::Gradient;
    if (const DebugContext* writer = is_result ? first_user(name.base, true) : nullptr)
      return writer->id;
    if (const DebugContext* reader = first_user(name.base, false)) return reader->id;
    const std::string module = module_of(name.base);
    auto in_module = by_module_.find(module);
    if (in_module == by_module_.end()) in_module = by_module_.find(without_list_names(module));
    return in_module == by_module_.end() || !name.role ? ContextId() : in_module->second;
  }

 private:
  /// The nearest operation of the user's layer. Null under a tensor, which could make a cycle.
  [[nodiscard]] const DebugContext* users_operation(const DebugContext* context) const {
    const DebugContext* found = nullptr;
    for (; context != nullptr; context = contexts_.parent_of(*context)) {
      if (context->role == DebugContext::Role::Tensor) return nullptr;
      if (found == nullptr && contexts_.layer_of(*context) == contexts_.layers.front() &&
          !context->discarded)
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
  std::span<const FrameworkFacts::TensorUse> uses_;
  std::unordered_map<std::string, ContextId> by_module_;
};

/// By the hash of a tensor's name.
using TensorsByName = std::unordered_map<std::size_t, ContextId>;

TensorsByName describe_tensors(const FrameworkTable& table,
                               std::span<const FrameworkFacts::TensorUse> uses,
                               DebugContexts& contexts) {
  TensorsByName by_name;
  std::unordered_set<std::string_view> weights;
  std::vector<std::pair<ContextId, std::string_view>> gradients;
  std::vector<std::pair<ContextId, std::string_view>> kept_for_others;
  std::optional<TensorOwners> owners;
  // Few of the contexts are either, and a pass over all of them waits for memory.
  std::vector<const DebugContext*> tensors;
  std::vector<const DebugContext*> of_users_layer;
  for (const DebugContext& context : contexts.contexts) {
    if (context.role == DebugContext::Role::Tensor) tensors.push_back(&context);
    if (contexts.layer_of(context) == contexts.layers.front()) of_users_layer.push_back(&context);
  }
  by_name.reserve(tensors.size());
  for (const DebugContext* const own : tensors) {
    const DebugContext& context = *own;
    const std::string_view name = contexts.strings[context.name];
    const std::string_view type = contexts.operation_type_of(context);
    MarkedName marked = take_prefixes(table, name);
    if (!marked.role) marked.role = role_by_type(table, name, type);
    DebugContexts::Tensor& tensor = contexts.tensors[context.id];
    tensor.role = marked.role;
    tensor.is_input = !type.empty() && type == table.input_type;
    if (tensor.is_input || marked.role) {
      tensor.per_sample = tensor.is_input || marked.role == TensorRole::Activation ||
                          marked.role == TensorRole::Stash;
    }
    by_name[std::hash<std::string_view>()(name)] = context.id;
    if (marked.role == TensorRole::Weight) weights.insert(name);
    if (marked.role == TensorRole::Gradient) gradients.emplace_back(context.id, marked.base);

    if (marked.role == TensorRole::Stash || marked.role == TensorRole::OptimiserState)
      kept_for_others.emplace_back(context.id, marked.base);
    const DebugContext* top = &context;
    while (const DebugContext* above = contexts.parent_of(*top)) top = above;
    if (top->role != DebugContext::Role::Tensor || contexts.owner_of(*top) != nullptr) continue;
    if (!owners) owners.emplace(uses, contexts, of_users_layer);
    if (const ContextId operation = owners->of(marked); operation.value != 0)
      contexts.tensors[top->id].operation = operation;
  }
  // A gradient has the shape of what it is the gradient of.
  for (const auto& [id, base] : gradients)
    contexts.tensors[id].per_sample = !weights.contains(base);
  for (const auto& [id, base] : kept_for_others) {
    if (const auto other = by_name.find(std::hash<std::string_view>()(base));
        other != by_name.end())
      contexts.tensors[id].made_for = other->second;
  }
  return by_name;
}

/// What the tensors of one operation show about it.
struct PassSigns {
  bool writes_activation = false;
  bool writes_gradient = false;
  bool writes_weight_gradient = false;
  bool reads_weight_gradient = false;
  bool touches_state = false;

  void add(const DebugContexts::Tensor& tensor, bool writes) {
    const bool is_gradient =
        tensor.role == TensorRole::Gradient || tensor.role == TensorRole::Accumulator;
    if (is_gradient && tensor.per_sample == false) {
      (writes ? writes_weight_gradient : reads_weight_gradient) = true;
    } else if (is_gradient) {
      writes_gradient = writes_gradient || writes;
    } else if (tensor.role == TensorRole::OptimiserState) {
      touches_state = true;
    } else if (tensor.per_sample == true) {
      writes_activation = writes_activation || writes;
    }
  }

  [[nodiscard]] std::optional<TrainingPass> pass() const {
    if (writes_gradient) return TrainingPass::Backward;
    if (touches_state) return TrainingPass::Update;
    if (writes_weight_gradient) return TrainingPass::WeightGradient;
    if (reads_weight_gradient) return TrainingPass::Update;
    if (writes_activation) return TrainingPass::Forward;
    return std::nullopt;
  }
};

void find_passes_by_tensors(DebugContexts& contexts) {
  std::map<ContextId, PassSigns> signs;
  for (const DebugContexts::TensorUse& use : contexts.tensor_uses)
    signs[use.operation].add(contexts.tensors[use.tensor], use.writes);
  for (const auto& [operation, shown] : signs) {
    if (const std::optional<TrainingPass> pass = shown.pass()) contexts.passes[operation] = *pass;
  }
}

void find_passes_by_names(const FrameworkTable& table, DebugContexts& contexts) {
  contexts.passes_from_names = true;
  for (const DebugContext& context : contexts.contexts) {
    if (contexts.layer_name_of(context) != table.layers.front()) continue;
    const std::string_view name = contexts.strings[context.name];
    const auto mark = std::ranges::find_if(table.pass_marks, [name](const PassMark& known) {
      return name.find(known.text) != std::string_view::npos;
    });
    contexts.passes[context.id] =
        mark == table.pass_marks.end() ? TrainingPass::Forward : mark->pass;
  }
}

}  // namespace

void describe_training(const FrameworkTable& table, std::vector<FrameworkFacts::TensorUse> uses,
                       DebugContexts& contexts) {
  if (!std::ranges::is_sorted(uses)) std::ranges::sort(uses);
  const TensorsByName by_name = describe_tensors(table, uses, contexts);
  for (const FrameworkFacts::TensorUse& use : uses) {
    if (const auto tensor = by_name.find(use.name_hash); tensor != by_name.end())
      contexts.tensor_uses.push_back({tensor->second, use.operation, use.writes});
  }
  std::ranges::sort(contexts.tensor_uses);
  if (table.pass_marks.empty()) {
    find_passes_by_tensors(contexts);
  } else {
    find_passes_by_names(table, contexts);
  }
}

}  // namespace tilescope::formats::debug_info
