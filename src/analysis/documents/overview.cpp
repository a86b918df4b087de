#include "tilescope/analysis/overview.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

constexpr const char* not_recorded = "not recorded";

std::string count_text(std::optional<std::int64_t> count) {
  return count ? format_count(*count) : not_recorded;
}

std::string or_missing(const std::string& text) {
  return text.empty() ? not_recorded : text;
}

}  // namespace

std::vector<Fact> target_facts(const Report& report, const Progress& /*progress*/) {
  const Part<Target>& target = report.target();
  return {{"Architecture",
           target->architecture + (target->type.empty() ? "" : " (" + target->type + ")")},
          {"IPUs", format_count(target->ipus)},
          {"Tiles", format_count(target->tiles)},
          {"Memory per tile", format_bytes_exact(target->bytes_per_tile)},
          {"Replicas", count_text(target->replicas)},
          {"Clock", target->clock_hz
                        ? fmt::format("{:g} MHz", static_cast<double>(*target->clock_hz) / 1e6)
                        : not_recorded}};
}

std::vector<Fact> graph_facts(const Report& report, const Progress& progress) {
  const Part<GraphCounts>& graph = report.graph_counts(progress);
  return {{"Compute sets", count_text(graph->compute_sets)},
          {"Vertices", count_text(graph->vertices)},
          {"Edges", count_text(graph->edges)},
          {"Variables", count_text(graph->variables)}};
}

std::vector<Fact> compilation_facts(const Report& report, const Progress& /*progress*/) {
  const Part<Provenance>& provenance = report.provenance();
  return {{"Poplar", or_missing(provenance->poplar_version)},
          {"Profile schema", or_missing(provenance->schema_version)},
          {"Compiled", or_missing(provenance->compiled_at)}};
}

Fact framework_fact(const Report& report, const Progress& progress) {
  const Part<Framework>& framework = report.framework(progress);
  if (framework) return {"Framework", std::string(title_of(*framework))};
  if (report.files().find(FileKind::DebugInfo) == nullptr)
    return {"Framework", "not known without debug.cbor"};
  return {"Framework", "not known: debug.cbor " + framework.absence().cause};
}

std::vector<Fact> companion_facts(const Report& report, const Progress& progress) {
  std::vector<Fact> facts;
  if (const Trace* trace = report.trace(progress).get()) {
    facts.insert(facts.end(), {{"Executed steps", format_count(std::ssize(trace->steps))},
                               {"Cycles", format_count(trace->cycles)},
                               {"Tiles", format_count(trace->tiles())}});
  }
  if (report.framework(progress)) facts.push_back(framework_fact(report, progress));
  if (const DebugContexts* contexts = report.debug_contexts(progress).get())
    facts.push_back({"Debug contexts", format_count(std::ssize(contexts->contexts))});
  if (const SerializedGraph* graph = report.serialized_graph(progress).get()) {
    std::int64_t vertices = 0;
    std::int64_t edges = 0;
    for (const SerializedGraph::ComputeSet& compute_set : graph->compute_sets) {
      for (const auto& [type, count] : compute_set.vertices) vertices += count;
      edges += compute_set.edges;
    }
    facts.insert(facts.end(), {{"Graph variables", format_count(std::ssize(graph->variables))},
                               {"Vertex types", format_count(std::ssize(graph->vertex_types))},
                               {"Compute sets", format_count(std::ssize(graph->compute_sets))},
                               {"Vertices", format_count(vertices)},
                               {"Edges", format_count(edges)}});
  }
  if (const ArchiveIndex* archive = report.archive(progress).get())
    facts.push_back({"Tile images", format_count(std::ssize(archive->tiles))});
  if (const TensorMap* map = report.tensor_map(progress).get())
    facts.push_back({"Mapped tensors", format_count(std::ssize(map->tensors))});
  return facts;
}

Table options_table(const Report& report, const Progress& progress) {
  struct Row : Option {
    std::string_view kind;
  };
  const auto& engine = report.engine_options(progress);
  const auto& target = report.target_options(progress);
  if (!target) engine.require();
  std::vector<Row> rows;
  for (const auto& [part, kind] : {std::pair(&engine, "engine"), std::pair(&target, "target")}) {
    if (!*part) continue;
    for (const Option& option : **part) rows.push_back({option, kind});
  }
  std::ranges::stable_partition(rows, [](const Row& row) { return row.changed.value_or(false); });
  return TableOf(std::move(rows))
      .add("Option", Unit::Text, &Row::name)
      .add("Value", Unit::Text, &Row::value)
      .add("Changed", Unit::Text, &Row::changed)
      .add("Kind", Unit::Text, &Row::kind)
      .table();
}

Table phases_table(const Report& report, const Progress& progress) {
  std::vector<CompilerPhase> phases = *report.compiler_phases(progress);
  std::ranges::stable_sort(phases, std::greater(), &CompilerPhase::duration_us);
  return TableOf(std::move(phases))
      .add("Phase", Unit::Text, &CompilerPhase::name)
      .add("Duration", Unit::Microseconds, &CompilerPhase::duration_us)
      .add("Start", Unit::Microseconds, &CompilerPhase::start_us)
      .add("Level", Unit::Id, [](const CompilerPhase& phase) { return phase.depth + 1; })
      .table();
}

Table files_table(const Report& report, const Progress& progress) {
  struct Row {
    std::string name;
    std::optional<std::uint64_t> size;
    FileState state;
  };
  std::vector<Row> rows;
  for (const FileKind kind : all_file_kinds()) {
    if ((kind >= FileKind::CoreLog0) != report.files().is_layer_log() || kind == FileKind::Note)
      continue;
    Row row{std::string(usual_name(kind)), std::nullopt, report.file_state(kind, progress)};
    if (const ReportFile* file = report.files().find(kind)) {
      row.name = (file->location.parent().path == report.files().folder.path ? "" : "../") +
                 file->info.name;
      row.size = file->info.size_bytes;
      // The row names the file already.
      const std::string prefix = file->location.display_path() + ": ";
      if (row.state.note.starts_with(prefix))
        row.state.note.replace(0, prefix.size(), file->info.name + ": ");
    }
    rows.push_back(std::move(row));
  }
  return TableOf(std::move(rows))
      .add("File", Unit::Text, &Row::name)
      .add("Size", Unit::Size, &Row::size)
      .add("State", Unit::Text, [](const Row& row) { return to_string(row.state.status); })
      .add("Note", Unit::Text, [](const Row& row) { return row.state.note; })
      .table();
}

}  // namespace tilescope
