#include "formats/profile/programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace tilescope::formats::profile {
namespace {

struct KindTable {
  ProgramKind kind;
  std::string_view table;
};

constexpr std::array<KindTable, 11> kind_tables{{
    {ProgramKind::Call, "program_type_call"},
    {ProgramKind::OnTileExecute, "program_type_on_tile_execute"},
    {ProgramKind::DoExchange, "program_type_do_exchange"},
    {ProgramKind::GlobalExchange, "program_type_global_exchange"},
    {ProgramKind::StreamCopy, "program_type_stream_copy_mid"},
    // program_types gives this name, though the table has the one above.
    {ProgramKind::StreamCopy, "program_type_stream_copy"},
    {ProgramKind::CodeCopy, "program_type_code_copy"},
    {ProgramKind::Repeat, "program_type_repeat"},
    {ProgramKind::Sync, "program_type_sync"},
    {ProgramKind::Sans, "program_type_sans"},
    {ProgramKind::SyncAns, "program_type_sync_ans"},
}};

/// Rows with a compilation step belong to an intermediate stage, not to the final program.
std::string final_rows(const Reader& reader, std::string_view table,
                       std::string_view condition = "1") {
  const bool has_stages = reader.has(table, "compilation_step_id");
  return fmt::format("WHERE {}{} ORDER BY id", condition,
                     has_stages ? " AND compilation_step_id IS NULL" : "");
}

std::string unknown_type(std::uint32_t variant) {
  return fmt::format("Unknown type {}", variant);
}

void read_rows(Reader& reader, Programs& result) {
  std::unordered_map<std::uint32_t, Program> by_type;
  for (Query row = reader.select("program_types", {"id", "name", "program_type_table?"});
       row.next();) {
    const auto* known = std::ranges::find(kind_tables, row.view(2), &KindTable::table);
    by_type[row.index(0)] = {.type = result.strings.intern(row.view(1)),
                             .kind = known == kind_tables.end() ? ProgramKind::Other : known->kind};
  }
  Query row = reader.select(
      "programs", {"rowid", "id", "variant", "variant_index?", "children", "name?", "debug_id?"},
      final_rows(reader, "programs"));
  for (ScanProgress scan(reader, "programs", "Reading programs"); row.next();) {
    if (row.index(1) != result.programs.size())
      row.fail(1, fmt::format("lacks {}, or has it twice", result.programs.size()));
    const auto type = by_type.find(row.index(2));
    Program program = type != by_type.end()
                          ? type->second
                          : Program{.type = result.strings.intern(unknown_type(row.index(2)))};
    program.record = row.any_integer(0);
    scan.at(program.record);
    if (!row.is_null(3)) program.kind_index = row.index(3);
    program.first_child = static_cast<std::uint32_t>(result.child_ids.size());
    for (const std::int64_t child : row.varints(4)) {
      result.child_ids.push_back({static_cast<std::uint32_t>(
          std::min<std::int64_t>(child, std::numeric_limits<std::uint32_t>::max()))});
      ++program.child_count;
    }
    program.name = result.strings.intern(row.view(5));
    if (row.optional_integer(6).value_or(0) != 0) program.context = ContextId{row.index(6)};
    result.programs.push_back(program);
  }
  if (result.programs.empty()) throw_not_captured(reader.path(), "table programs is empty");
}

/// Two id columns of a table that older profiles may lack.
std::map<std::uint32_t, std::uint32_t> read_links(Reader& reader, std::string_view table,
                                                  std::string_view column) {
  std::map<std::uint32_t, std::uint32_t> links;
  if (!reader.has(table)) return links;
  for (Query row = reader.select(table, {"id", column}, final_rows(reader, table)); row.next();)
    links[row.index(0)] = row.index(1);
  return links;
}

/// Resolves roots, calls and compute sets. Returns how many ids led nowhere.
std::size_t link(Reader& reader, Programs& result) {
  std::size_t dangling = 0;
  const auto read_roots = [&](std::string_view table, std::vector<ProgramId>& roots) {
    auto links = read_links(reader, table, "program");
    dangling += std::erase_if(
        links, [&](const auto& entry) { return entry.second >= result.programs.size(); });
    for (const auto& [id, program] : links) roots.push_back({program});
    return links;
  };
  read_roots("control_programs", result.control_programs);
  const auto bodies = read_roots("function_programs", result.functions);
  const auto calls = read_links(reader, table_of(ProgramKind::Call), "function_id");
  const auto executes = read_links(reader, table_of(ProgramKind::OnTileExecute), "compute_set");
  std::map<std::uint32_t, StringId> names;
  if (reader.has("compute_sets")) {
    for (Query row = reader.select("compute_sets", {"compute_set", "name"}); row.next();)
      names[row.index(0)] = result.strings.intern(row.view(1));
  }

  const auto follow = [&dangling](const auto& links, std::optional<std::uint32_t> key) {
    const auto found = key ? links.find(*key) : links.end();
    if (found == links.end() && key) ++dangling;
    return found == links.end() ? std::nullopt : std::optional(found->second);
  };
  for (Program& program : result.programs) {
    if (program.kind == ProgramKind::Call) {
      if (const auto body = follow(bodies, follow(calls, program.kind_index)))
        program.callee = ProgramId{*body};
    } else if (program.kind == ProgramKind::OnTileExecute) {
      const auto compute_set = follow(executes, program.kind_index);
      if (const auto name = follow(names, compute_set); name && compute_set) {
        program.compute_set = ComputeSetId{*compute_set};
        if (program.name.value == 0) program.name = *name;
      }
    }
    const auto children =
        std::span(result.child_ids).subspan(program.first_child, program.child_count);
    const std::size_t dropped = std::ranges::remove_if(children, [&](ProgramId child) {
                                  return child.value >= result.programs.size();
                                }).size();
    program.child_count -= static_cast<std::uint32_t>(dropped);
    dangling += dropped;
  }
  return dangling;
}

/// Peels programs off from the roots down. Whatever is left over is part of a cycle.
void reject_cycles(const Reader& reader, const Programs& result) {
  const std::size_t count = result.programs.size();
  std::vector<std::uint32_t> parents(count);
  std::vector<std::uint32_t> depth(count);
  std::vector<ProgramId> ready;
  for (ProgramId id; id.value < count; ++id.value) {
    for (const ProgramId child : result.children(id)) ++parents[child.value];
  }
  for (ProgramId id; id.value < count; ++id.value) {
    if (parents[id.value] == 0) ready.push_back(id);
  }
  for (std::size_t next = 0; next < ready.size(); ++next) {
    const ProgramId id = ready[next];
    if (depth[id.value] >= deepest_program_tree) {
      throw_unreadable(reader.path(), fmt::format("its programs are nested more than {} deep",
                                                  deepest_program_tree));
    }
    for (const ProgramId child : result.children(id)) {
      depth[child.value] = std::max(depth[child.value], depth[id.value] + 1);
      if (--parents[child.value] == 0) ready.push_back(child);
    }
  }
  if (ready.size() != count)
    throw_unreadable(reader.path(), "programs.children has a cycle: a program contains itself");
}

}  // namespace

std::string_view table_of(ProgramKind kind) {
  const auto* found = std::ranges::find(kind_tables, kind, &KindTable::kind);
  return found == kind_tables.end() ? std::string_view() : found->table;
}

bool moves_data(ProgramKind kind) {
  return kind == ProgramKind::DoExchange || kind == ProgramKind::GlobalExchange ||
         kind == ProgramKind::StreamCopy;
}

Programs read_programs(Reader& reader) {
  Programs result;
  read_rows(reader, result);
  if (const std::size_t dangling = link(reader, result); dangling > 0) {
    result.warnings.push_back(
        fmt::format("{}: the program tree refers to programs, functions or compute sets that do "
                    "not exist ({} times). Those links are left out.",
                    reader.path(), dangling));
  }
  reject_cycles(reader, result);
  if (reader.has(table_of(ProgramKind::Repeat), "repeat_count")) {
    for (Query row = reader.select(table_of(ProgramKind::Repeat), {"id", "repeat_count"},
                                   "WHERE typeof(repeat_count) = 'integer'");
         row.next();)
      result.repeat_counts[row.index(0)] = row.any_integer(1);
  }
  return result;
}

std::string read_label_at(Reader& reader, StepId step) {
  const auto row_of = [&reader](std::string_view table,
                                const std::vector<std::string_view>& columns, std::uint32_t id) {
    return reader.select(table, columns, final_rows(reader, table, fmt::format("id = {}", id)));
  };
  const ProgramId id{
      reader
          .select_one("depth_first_steps", {"program_id"}, fmt::format("WHERE id = {}", step.value))
          .index(0)};
  Query program = row_of("programs", {"id", "name?", "variant", "variant_index?"}, id.value);
  if (!program.next()) program.fail(0, fmt::format("lacks {}", id.value));
  Query type = row_of("program_types", {"name", "program_type_table?"}, program.index(2));
  if (!type.next()) return program_label(id, program.view(1), unknown_type(program.index(2)));
  std::string name = program.text(1);
  const std::string_view executes = table_of(ProgramKind::OnTileExecute);
  if (name.empty() && type.view(1) == executes && !program.is_null(3) && reader.has(executes) &&
      reader.has("compute_sets")) {
    Query link = row_of(executes, {"compute_set"}, program.index(3));
    Query compute_set = reader.select("compute_sets", {"name"}, "WHERE compute_set = ?");
    if (link.next() && compute_set.bind({link.index(0)}).next()) name = compute_set.text(0);
  }
  return program_label(id, name, type.view(0));
}

Steps read_steps(Reader& reader, const Programs& programs) {
  Steps steps;
  ScanProgress scan(reader, "depth_first_steps", "Reading steps");
  for (Query row = reader.select("depth_first_steps", {"id", "program_id", "parent_step_id?"},
                                 "ORDER BY id");
       row.next();) {
    scan.at(std::ssize(steps));
    if (row.index(0) != steps.size()) row.fail(0, fmt::format("lacks step {}", steps.size()));
    const std::optional<StepId> parent = row.optional_id<StepId>(2);
    if (parent && parent->value >= steps.size())
      row.fail(2, fmt::format("gives step {} a parent that does not come before it", steps.size()));
    steps.push_back({{row.index(1, programs.programs.size())}, parent});
  }
  if (steps.empty()) throw_not_captured(reader.path(), "table depth_first_steps is empty");
  return steps;
}

}  // namespace tilescope::formats::profile
