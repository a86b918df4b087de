#include "fuzz/questions.hpp"

#include <sstream>

#include "analysis/attribution/source_lines.hpp"
#include "analysis/graph/operation_graph.hpp"
#include "analysis/layers/layers.hpp"
#include "analysis/liveness/liveness.hpp"
#include "analysis/programs/program_outline.hpp"
#include "analysis/trace/trace_pictures.hpp"
#include "analysis/what_if/what_if.hpp"
#include "present/charts/cost_series.hpp"
#include "present/charts/lanes.hpp"
#include "present/charts/liveness_chart.hpp"
#include "present/charts/mapped_variables.hpp"
#include "present/charts/memory_series.hpp"
#include "present/documents/chrome_trace.hpp"
#include "present/documents/document.hpp"
#include "present/facts/blocks.hpp"
#include "present/facts/layer_facts.hpp"
#include "present/facts/model.hpp"
#include "present/facts/overview.hpp"
#include "present/facts/program_facts.hpp"
#include "present/facts/trace_facts.hpp"
#include "present/tables/comparison_tables.hpp"
#include "present/tables/image_tables.hpp"
#include "present/tables/insight_tables.hpp"
#include "present/tables/layer_tables.hpp"
#include "present/tables/liveness_tables.hpp"
#include "present/tables/memory_tables.hpp"
#include "present/tables/operation_tables.hpp"
#include "present/tables/scope_tables.hpp"
#include "present/tables/trace_tables.hpp"

namespace tilescope::fuzz {
namespace {

/// Of a list whose entries are each asked about.
constexpr std::size_t first_few = 12;

void show(Table table) {
  table.row_count = std::min(table.row_count, first_few);
  to_csv(table);
}

void ask_about_profile(const PoplarReport& report) {
  for (const auto table :
       {details_table, compute_set_table, vertex_type_table, exchange_table, variable_size_table})
    answers([&] { show(table(report, {Scope(TileId{1})}, {})); });
  answers([&] {
    const auto space = std::make_shared<const AddressSpace>(address_space(report, {0}));
    show(tile_variable_table(space, 0, VariableSources(report)));
    if (!space->entries.empty()) show(neighbour_table(neighbours(*space, space->entries.back())));
  });
  for (const Scope scope : {Scope(), Scope(TileId{1})}) {
    answers([&] {
      const LivenessChart chart = liveness_chart(report, {{scope}, LivenessStacking::ByVariable});
      show(live_variable_table(live_variables(report, scope, chart.peak), std::nullopt));
    });
  }
  for (const Change::Action action : all_change_actions()) {
    answers([&] {
      const Change change{action, "*e*/*", false, 0.5};
      try {
        show(what_if_table(what_if(report, {change})));
      } catch (const std::invalid_argument& refusal) {
        // To name nothing, or to spread code, is the user's mistake, and is reported as one.
        throw_not_captured("profile.pop", refusal.what());
      }
    });
  }

  answers([&] {
    const ProgramOutline outline(report.programs());
    for (ProgramId id; id.value < outline.programs().programs.size(); id.value += 7) {
      const Part<ProgramDetails> details = report.program_details(id);
      program_facts(outline.programs()[id], *details);
      program_metrics(*details);
    }
  });
}

void ask_about_companions(const PoplarReport& report) {
  answers([&] {
    std::vector<MappedVariable> variables = mapped_variables(report);
    variables.resize(std::min(variables.size(), first_few));
    if (!variables.empty()) variable_series(report, variables);
  });
  answers([&] { tile_image_series(report); });
  answers([&] { show(symbol_table(*report.tile_image({0}))); });
  if (!report.debug_contexts())
    answers([&] { show(tensor_table(operation_graph(report, {}), OperationGraph::root)); });
  answers(
      [&] { show(source_line_table(std::make_shared<const SourceLines>(source_lines(report)))); });
  answers([&] {
    const DebugContexts& contexts = *report.debug_contexts();
    for (std::size_t i = 0; i < std::min(contexts.contexts.size(), first_few); ++i)
      context_chain(report, contexts.contexts[i].id);
    // With a profile, it is the profile that is being damaged.
    for (const std::string& layer :
         report.target() ? std::vector<std::string>{"poplar"} : software_layers(contexts))
      show(tensor_table(operation_graph(report, layer), OperationGraph::root));
  });
}

void ask_about_time(const PoplarReport& report, std::ostream& out) {
  answers([&] {
    const std::shared_ptr<const Timeline> timeline = timeline_of(report, {});
    const Trace& trace = *timeline->trace;
    write_chrome_trace(*timeline, false, out);
    make_lanes(report, *timeline, Flame::NamePaths, std::nullopt);
    show(transfer_table(sum_transfers(trace, trace.step_ids()), trace.clock_hz));
    show(run_table(*timeline));
    show(block_group_table(report, group_blocks(trace), {}));
    const auto end = static_cast<double>(trace.cycles);
    picture_tiles(*timeline, *tile_checkpoints_of(report), {{0, 1}, 1, {0, end / 2, end}},
                  Effort::Complete);
    for (ExecutedId id; id.value < std::min(trace.steps.size(), first_few); ++id.value) {
      step_facts(*timeline, id);
      step_cycles_by_tile(trace, id);
    }
  });
}

void ask_about_layers(const SigmaStarReport& report, std::ostream& out) {
  answers([&] {
    const Layers layers = load_layers(report);
    show(layers_table(layers));
    for (const LayerLog::Core& core : layers.log->cores) engine_lanes(core);
    write_chrome_trace(*layers.log, true, out);
  });
  answers([&] {
    const OfflineModel& model = *report.model();
    show(operator_table(model));
    graph_of_model(*model.graph);
    verdict_of(compare_models(model, model));
  });
  answers([&] {
    const OfflineModel& model = *report.model();
    const ModelMemory memory = estimate_memory(model);
    buffer_series(model, memory);
    show(live_tensor_table(model, memory, memory.peak));
  });
  answers([&] { show(operator_share_table(*report.operator_shares())); });
  answers([&] { show(layer_spread_table(load_layers(report))); });
  answers([&] { printout_facts(report); });
  answers([&] { show(tensors_table(report)); });
}

}  // namespace

void ask_for_differences(const Subject& subject) {
  for (std::size_t section = 0; section < section_count; ++section) {
    answers([&] {
      if (compare(static_cast<Section>(section), subject, subject).delta != 0)
        throw std::logic_error("a subject differs from itself");
    });
  }
  answers([&] { show(totals_table(subject.totals(true), subject.totals(true))); });
}

std::optional<Report> open_files(const Files& files, const std::string& chip) {
  std::optional<Report> report;
  answers([&] {
    ReportFiles found = find_reports(memory_folder(files)).front();
    found.log_options.chip = chip;
    report.emplace(std::move(found));
  });
  return report;
}

void ask_questions(const Report& report, std::size_t seed) {
  std::ostringstream out;
  const bool profile = static_cast<bool>(report.target());
  const auto picked = [&](std::size_t group) { return !profile || seed % 6 == group; };
  if (picked(0)) answers([&] { write_html(analysis_document(report), out); });
  if (report.kind() == ReportKind::SigmaStar) {
    ask_about_layers(report.sigmastar(), out);
    if (report.sigmastar().layer_log()) ask_for_differences(Subject(report));
    return;
  }
  const PoplarReport poplar = report.poplar();
  answers([&] { companion_facts(poplar); });
  // Refusals are slow under the sanitizers, so what cannot be answered is not asked.
  if (profile && picked(1)) answers([&] { poplar.diagnose().require(); });
  if (profile && picked(2)) ask_about_profile(poplar);
  if (picked(3)) ask_about_companions(poplar);
  if (picked(4)) ask_about_time(poplar, out);
  if (picked(5) && (profile || poplar.trace())) ask_for_differences(Subject(report));
}

}  // namespace tilescope::fuzz
