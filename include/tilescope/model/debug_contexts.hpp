#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tilescope/core/ids.hpp"
#include "tilescope/core/string_pool.hpp"

namespace tilescope {

struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const SourceLocation&) const = default;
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
  StringId layer;
  StringId name;
  /// An API call or an operator type, or else the type of program or of element.
  StringId operation_type;
  StringId file;
  StringId function;
  std::uint32_t line = 0;
  /// Where the reader finds its details again.
  std::uint64_t record : 56 = 0;
  Role role : 8 = Role::Other;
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

struct DebugContexts {
  /// In id order.
  std::vector<DebugContext> contexts;
  StringPool strings;
  /// False when the file was cut short before its names and file names.
  bool complete = true;
  std::vector<std::string> warnings;

  [[nodiscard]] const DebugContext* find(ContextId id) const;
  [[nodiscard]] const DebugContext* parent_of(const DebugContext& context) const {
    return find(context.parent);
  }
  [[nodiscard]] std::size_t position_of(const DebugContext& context) const {
    return static_cast<std::size_t>(&context - contexts.data());
  }
};

}  // namespace tilescope
