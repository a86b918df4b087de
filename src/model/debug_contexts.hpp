#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/string_pool.hpp"
#include "model/framework.hpp"
#include "tilescope/core/ids.hpp"

namespace tilescope {

struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const SourceLocation&) const = default;
};

/// A position in DebugContexts::sites.
using SiteId = Id<struct SiteTag>;

/// Where a context was made, and by what. A loop or a library makes many contexts at one site.
struct ContextSite {
  StringId layer;
  /// An API call or an operator type, or else the type of program or of element.
  StringId operation_type;
  StringId file;
  StringId function;
  std::uint32_t line = 0;
};

/// What some software layer recorded about one thing that it made. The rest of its keys are
/// decoded on demand.
struct DebugContext {
  enum class Role : std::uint8_t {
    Other,
    Operation,
    Variable,
    Tensor,
    ComputeSet,
    Program,
    Compilation
  };

  ContextId id;
  /// 0 for none. Otherwise a context that exists; parents never form a cycle.
  ContextId parent;
  StringId name;
  SiteId site;
  /// Where the reader finds its details again.
  std::uint64_t record : 48 = 0;
  Role role : 8 = Role::Other;
  /// The framework optimised this operation away, so it never ran.
  bool discarded : 1 = false;
  /// Its location is in a framework's own code, whatever the file is called.
  bool located_in_framework : 1 = false;
};

/// "operation", "compute set" and so on.
std::string_view to_string(DebugContext::Role role);

/// What a context says about the flow of data. Most say none of it.
struct ContextFlow {
  /// An operation's tensors, by name.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  /// The subgraph that an operation is in.
  std::string graph;
  /// The operations that a call has taken the place of.
  std::vector<ContextId> stands_for;
  /// A tensor's name.
  std::string tensor;
  /// "[3, 3] float"
  std::string shape_and_type;
};

/// A tensor's dimensions, outermost first.
using TensorShape = std::vector<std::int64_t>;

struct DebugContexts {
  /// What a framework says about one of its tensors.
  struct Tensor {
    std::optional<TensorRole> role;
    /// The user's operation that it belongs to, when none is among its parents. 0 for none.
    ContextId operation;
    /// Whether its size follows the micro batch. Empty when that is not known.
    std::optional<bool> per_sample;
    /// Made by the framework from the host's data, in every step.
    bool is_input = false;
    /// For a stash or an optimiser's state: the tensor that it is kept for. 0 for none.
    ContextId made_for;
  };
  /// An operation lists a tensor among its inputs or outputs.
  struct TensorUse {
    ContextId tensor;
    ContextId operation;
    bool writes = false;

    auto operator<=>(const TensorUse&) const = default;
  };
  /// An operation in a function's body, and the user's operation that it stands for in one call.
  struct OutlinedOperation {
    ContextId in_body;
    ContextId original;
  };

  /// In id order.
  std::vector<DebugContext> contexts;
  /// In the order in which the file first has them.
  std::vector<ContextSite> sites;
  StringPool strings;
  /// False when the file was cut short before its names and file names.
  bool complete = true;
  std::vector<std::string> warnings;
  /// Empty when the layers are of no framework that Tilescope knows.
  std::optional<Framework> framework;
  /// The software layers that wrote contexts, the one with the user's names first.
  std::vector<StringId> layers;
  /// A layer that writes several contexts for one operation of the user's. 0 for none.
  StringId repeating_layer;
  std::map<ContextId, Tensor> tensors;
  /// Ascending. Of the contexts that have one tensor's name, the last stands for it.
  std::vector<TensorUse> tensor_uses;
  /// Of each operation whose tensors show it, or failing that its name.
  std::map<ContextId, TrainingPass> passes;
  /// The passes were told from names, which is inferred.
  bool passes_from_names = false;
  /// The distinct shapes, and in id order each context that states one, with its position there.
  std::vector<TensorShape> shapes;
  std::vector<std::pair<ContextId, std::uint32_t>> shaped;
  /// Of each placed operation, and of those above it that take it from their earliest.
  std::map<ContextId, StagePlacement> placements;
  /// The operations that the framework marked for recomputation.
  std::map<ContextId, Rerun> reruns;
  /// By the context of the call.
  std::map<ContextId, std::vector<OutlinedOperation>> outlined;

  [[nodiscard]] const DebugContext* find(ContextId id) const {
    if (id.value == 0) return nullptr;
    // Ids usually count from 1 without holes.
    if (id.value <= contexts.size() && contexts[id.value - 1].id == id)
      return &contexts[id.value - 1];
    return search_for(id);
  }
  [[nodiscard]] const ContextSite& site_of(const DebugContext& context) const {
    return sites[context.site.value];
  }
  [[nodiscard]] StringId layer_of(const DebugContext& context) const {
    return site_of(context).layer;
  }
  [[nodiscard]] std::string_view layer_name_of(const DebugContext& context) const {
    return strings[layer_of(context)];
  }
  [[nodiscard]] std::string_view operation_type_of(const DebugContext& context) const {
    return strings[site_of(context).operation_type];
  }
  [[nodiscard]] std::string_view file_of(const DebugContext& context) const {
    return strings[site_of(context).file];
  }
  [[nodiscard]] const DebugContext* parent_of(const DebugContext& context) const {
    return find(context.parent);
  }
  /// Its parent; or for a tensor without one, such as a weight, the operation that it belongs to.
  [[nodiscard]] const DebugContext* owner_of(const DebugContext& context) const;
  /// Null for a context that states none.
  [[nodiscard]] const TensorShape* shape_of(ContextId id) const;
  /// The nearest context, from `id` up through its parents, that has a pass. 0 for none.
  [[nodiscard]] ContextId operation_with_pass(ContextId id) const;
  [[nodiscard]] std::size_t position_of(const DebugContext& context) const {
    return static_cast<std::size_t>(&context - contexts.data());
  }

 private:
  [[nodiscard]] const DebugContext* search_for(ContextId id) const;
};

}  // namespace tilescope
