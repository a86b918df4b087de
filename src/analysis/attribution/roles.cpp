#include "analysis/attribution/roles.hpp"

#include <array>

#include "analysis/memory/categories.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

static_assert(static_cast<int>(MemoryUse::Code) == static_cast<int>(TensorRole::Code),
              "The first uses are the roles, in their order.");

/// A category that Tilescope does not know may hold anything, and so may a tensor.
bool may_be_tensor(std::string_view category) {
  return group_of(category) == CategoryGroup::Data || !is_known_category(category);
}

}  // namespace

std::optional<TensorRole> role_of(MemoryUse use) {
  if (use > MemoryUse::Code) return std::nullopt;
  return static_cast<TensorRole>(use);
}

std::string_view to_string(MemoryUse use) {
  constexpr auto others =
      std::to_array<std::string_view>({"input", "temporary", "constant", "message", "rearrangement",
                                       "vertex_state", "runtime", "unknown"});
  if (const std::optional<TensorRole> role = role_of(use)) return to_string(*role);
  return others.at(static_cast<std::size_t>(use) - static_cast<std::size_t>(MemoryUse::Input));
}

VariableRoles::VariableRoles(const PoplarReport& report, const Progress& progress)
    : contexts_(report.debug_contexts(progress)), by_variable_(report.variable_contexts(progress)) {
  if (!contexts_ || !by_variable_ || contexts_->passes.empty()) return;
  liveness_ = report.liveness(progress);
  programs_ = report.programs(progress);
  steps_ = report.steps(progress);
}

bool VariableRoles::has_marks() const {
  return contexts_ && by_variable_ && !(contexts_->passes.empty() && contexts_->tensors.empty());
}

std::optional<ContextId> VariableRoles::context(std::optional<UnloweredId> variable) const {
  if (!variable || !contexts_ || !by_variable_) return std::nullopt;
  const auto found = by_variable_->find(*variable);
  if (found == by_variable_->end() || found->second.size() != 1) return std::nullopt;
  return found->second.front();
}

const DebugContext* VariableRoles::own_context(std::optional<UnloweredId> variable,
                                               std::string_view category) const {
  const std::optional<ContextId> id = may_be_tensor(category) ? context(variable) : std::nullopt;
  const DebugContext* own = id ? contexts_->find(*id) : nullptr;
  return own != nullptr && own->role == DebugContext::Role::Variable ? own : nullptr;
}

const TensorShape* VariableRoles::shape(std::optional<UnloweredId> variable,
                                        std::string_view category) const {
  const DebugContext* own = own_context(variable, category);
  return own == nullptr ? nullptr : contexts_->shape_of(own->id);
}

std::string_view VariableRoles::element_type(std::optional<UnloweredId> variable,
                                             std::string_view category) const {
  const DebugContext* own = own_context(variable, category);
  return own == nullptr ? std::string_view() : contexts_->operation_type_of(*own);
}

Purpose VariableRoles::of(std::optional<UnloweredId> variable, std::string_view category,
                          EqClassId eq_class) const {
  if (category == "constant") return {MemoryUse::Constant, false};
  if (may_be_tensor(category)) return of_tensor(variable, eq_class);
  switch (group_of(category)) {
    case CategoryGroup::Code:
    case CategoryGroup::ExchangeCode:
      return {MemoryUse::Code, false};
    case CategoryGroup::Message:
      return {MemoryUse::Message, of_tensor(variable, std::nullopt).per_sample};
    case CategoryGroup::Rearrangement:
      return {MemoryUse::Rearrangement, of_tensor(variable, std::nullopt).per_sample};
    case CategoryGroup::VertexState:
      return {MemoryUse::VertexState, false};
    default:
      return {MemoryUse::Runtime, false};
  }
}

Purpose VariableRoles::of_tensor(std::optional<UnloweredId> variable,
                                 std::optional<EqClassId> eq_class) const {
  const std::optional<ContextId> id = context(variable);
  if (!id) return {};
  const DebugContexts& contexts = *contexts_;
  for (const DebugContext* at = contexts.find(*id); at != nullptr; at = contexts.parent_of(*at)) {
    if (at->role == DebugContext::Role::Operation && contexts.passes.contains(at->id))
      return of_result(at->id, eq_class);
    if (at->role != DebugContext::Role::Tensor) continue;
    const auto found = contexts.tensors.find(at->id);
    if (found == contexts.tensors.end()) continue;
    const DebugContexts::Tensor& tensor = found->second;
    if (tensor.role) return {static_cast<MemoryUse>(*tensor.role), tensor.per_sample};
    if (tensor.is_input) return {MemoryUse::Input, true};
  }
  return {};
}

Purpose VariableRoles::of_result(ContextId operation, std::optional<EqClassId> eq_class) const {
  const DebugContexts& contexts = *contexts_;
  const TrainingPass pass = contexts.passes.at(operation);
  const bool per_sample = pass == TrainingPass::Forward || pass == TrainingPass::Backward;
  if (!eq_class) {
    // By its name alone, an operation may also be what makes a weight.
    if (contexts.passes_from_names) return {};
    return {MemoryUse::Unknown, per_sample};
  }
  if (!liveness_ || !steps_ || !liveness_->has(*eq_class)) return {};
  if (liveness_->always_live(*eq_class)) {
    if (pass == TrainingPass::Update && contexts.passes_from_names)
      return {MemoryUse::OptimiserState, false};
    return {};
  }
  bool outlives = false;
  bool reaches_update = false;
  for (const StepRange& range : liveness_->ranges(*eq_class)) {
    if (range.from == range.to) continue;
    const ContextId last = operation_at({range.to.value - 1});
    outlives = outlives || last != operation;
    reaches_update =
        reaches_update || (last.value != 0 && contexts.passes.at(last) == TrainingPass::Update);
  }
  // There an operation is several instructions, which may use up its gradient themselves.
  if (contexts.passes_from_names && is_backward(pass)) outlives = true;
  if (!outlives || pass == TrainingPass::Update) return {MemoryUse::Temporary, per_sample};
  if (pass == TrainingPass::Forward) return {MemoryUse::Activation, true};
  return {MemoryUse::Gradient, per_sample && !reaches_update};
}

ContextId VariableRoles::operation_at(StepId step) const {
  if (step.value >= steps_->size()) return {};
  for (std::optional<StepId> at = step; at; at = (*steps_)[at->value].parent) {
    if (const std::optional<ContextId> own = (*programs_)[(*steps_)[at->value].program].context)
      return contexts_->operation_with_pass(*own);
  }
  return {};
}

std::shared_ptr<const std::vector<Purpose>> entry_purposes(const PoplarReport& report,
                                                           const Progress& progress) {
  return indexed(
      report, "purposes", progress, [&](const PoplarReport& own, const Progress& shared) {
        own.load_together(
            {&PoplarReport::debug_contexts, load_lifetimes, &PoplarReport::variable_totals},
            shared);
        const VariableTotals& totals = *own.variable_totals(shared);
        const Part<Categories>& categories = own.categories(shared);
        const VariableRoles roles(own, shared);
        std::vector<Purpose> purposes;
        purposes.reserve(totals.entries.size());
        for (const VariableTotals::Entry& entry : totals.entries) {
          purposes.push_back(
              roles.of(entry.unlowered, category_name(categories, entry.category), entry.eq_class));
        }
        return purposes;
      });
}

std::vector<PeakPart> peak_by_use(const TilePeak& peak, const VariableRoles& roles) {
  std::map<MemoryUse, Bytes> sums;
  for (const LiveVariable& variable : peak.live)
    sums[roles.of(variable.unlowered, variable.category, variable.eq_class).use] += variable.size;
  std::vector<PeakPart> parts;
  for (const auto& [use, bytes] : sums) {
    if (bytes > 0) parts.push_back({use, bytes});
  }
  std::ranges::stable_sort(parts, std::greater(), &PeakPart::bytes);
  return parts;
}

}  // namespace tilescope
