#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/string_pool.hpp"
#include "tilescope/core/ids.hpp"

namespace tilescope {

/// The program types that have data of their own. The report's name for a type is Program::type.
enum class ProgramKind : std::uint8_t {
  Other,
  Call,
  OnTileExecute,
  DoExchange,
  GlobalExchange,
  StreamCopy,
  CodeCopy,
  Repeat,
  Sync,
  Sans,
  SyncAns
};

struct Program {
  StringId type;
  /// Its own name, or else its compute set's.
  StringId name;
  ProgramKind kind = ProgramKind::Other;
  /// Which of the report's programs of this kind it is. Programs may share one.
  std::optional<std::uint32_t> kind_index;
  std::optional<ContextId> context;
  std::optional<ComputeSetId> compute_set;
  /// For a call, the body of its function.
  std::optional<ProgramId> callee;
  std::uint32_t first_child = 0;
  std::uint32_t child_count = 0;
  /// Where the reader finds its details again.
  std::int64_t record = 0;
};

/// Its name, or else its type and id.
std::string program_label(ProgramId id, std::string_view name, std::string_view type);

/// The program tree. Children never form a cycle, and every id in it is valid.
struct Programs {
  /// Indexed by ProgramId.
  std::vector<Program> programs;
  std::vector<ProgramId> child_ids;
  std::vector<ProgramId> control_programs;
  std::vector<ProgramId> functions;
  StringPool strings;
  std::vector<std::string> warnings;
  /// Of the repeats whose count is fixed, by Program::kind_index.
  std::map<std::uint32_t, std::int64_t> repeat_counts;

  [[nodiscard]] const Program& operator[](ProgramId id) const { return programs.at(id.value); }
  [[nodiscard]] std::string_view type(ProgramId id) const { return strings[(*this)[id].type]; }
  [[nodiscard]] std::string_view name(ProgramId id) const { return strings[(*this)[id].name]; }
  [[nodiscard]] std::string label(ProgramId id) const {
    return program_label(id, name(id), type(id));
  }
  [[nodiscard]] std::span<const ProgramId> children(ProgramId id) const {
    return std::span(child_ids).subspan((*this)[id].first_child, (*this)[id].child_count);
  }
  /// The program and all that it runs, through calls too, each once and in order of id. Without
  /// one, every program.
  [[nodiscard]] std::vector<ProgramId> within(std::optional<ProgramId> root) const;
  /// The first program that runs each compute set.
  [[nodiscard]] std::map<ComputeSetId, ProgramId> by_compute_set() const;
};

/// One stop on the pre-order walk of the program tree; not an executed step.
struct Step {
  ProgramId program;
  /// Always an earlier step.
  std::optional<StepId> parent;
};
/// Indexed by StepId.
using Steps = std::vector<Step>;

}  // namespace tilescope
