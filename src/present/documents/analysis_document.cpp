#include <fmt/core.h>

#include <algorithm>

#include "analysis/attribution/operations.hpp"
#include "analysis/attribution/source_lines.hpp"
#include "analysis/layers/layers.hpp"
#include "analysis/liveness/liveness.hpp"
#include "present/documents/document.hpp"
#include "present/facts/blocks.hpp"
#include "present/facts/layer_facts.hpp"
#include "present/facts/model.hpp"
#include "present/facts/overview.hpp"
#include "present/facts/trace_facts.hpp"
#include "present/insights/insights.hpp"
#include "present/sentences/memory.hpp"
#include "present/sentences/operations.hpp"
#include "present/sentences/pipeline.hpp"
#include "present/sentences/timing.hpp"
#include "present/sentences/titles.hpp"
#include "present/tables/layer_tables.hpp"
#include "present/tables/liveness_tables.hpp"
#include "present/tables/operation_tables.hpp"
#include "present/tables/report_tables.hpp"
#include "present/tables/trace_tables.hpp"
#include "tilescope/analysis/memory/fit.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

constexpr std::size_t most_rows = 25;

/// A table keeps alive all that it was made from, which for a large report is far more than the
/// rows that a document shows. So this copies their cells.
Document::Rows first_rows(const Table& table) {
  Document::Rows rows{{table.row_count, table.columns}, most_rows};
  for (Column& column : rows.table.columns) {
    std::vector<Cell> cells;
    cells.reserve(rows.shown());
    for (std::size_t row = 0; row < rows.shown(); ++row) cells.push_back(column.cell(row));
    column.cell = [cells = std::move(cells)](std::size_t row) { return cells.at(row); };
  }
  return rows;
}

class Writer {
 public:
  Writer(const Report& report, const Progress& progress) : report_(report), progress_(progress) {}

  Document write() {
    document_.title = report_.files().title;
    if (report_.synthetic())
      add(Document::Paragraph{"This report is synthetic: generated, not measured."});
    section("Insights", &Writer::insights, report_);
    if (report_.files().is_share_table) {
      section("Shares of an inference", &Writer::shares, report_.sigmastar());
    } else if (report_.kind() == ReportKind::SigmaStar) {
      section("Layers", &Writer::layers, report_.sigmastar());
      if (report_.files().has_log()) section("Operator types", &Writer::types, report_.sigmastar());
      section("Model", &Writer::model, report_.sigmastar());
      section("Variable buffer", &Writer::buffer, report_.sigmastar());
      section("Printouts", &Writer::printouts, report_.sigmastar());
    } else {
      section("Memory", &Writer::memory, report_.poplar());
      section("Liveness on the fullest tile", &Writer::liveness, report_.poplar());
      section("Operations", &Writer::operations, report_.poplar());
      section("Source lines", &Writer::lines, report_.poplar());
      section("Where the cycles went", &Writer::cycles, report_.poplar());
      if (report_.target() && report_.target()->ipus_per_replica() > 1)
        section("Pipeline", &Writer::pipeline, report_.poplar());
      section("Target and options", &Writer::target, report_.poplar());
    }
    if (first_absence_ && sections_written_ == 0) throw Unavailable(*first_absence_);
    add(Document::Heading{"Files read"});
    for (const Location& file : report_.files_read()) add(Document::Paragraph{file.name()});
    if (!report_.warnings().empty()) add(Document::Heading{"Warnings"});
    for (const std::string& warning : report_.warnings()) add(Document::Paragraph{warning});
    return std::move(document_);
  }

 private:
  void add(Document::Block block) { document_.blocks.push_back(std::move(block)); }

  template <typename Kind>
  void section(const char* title, void (Writer::*fill)(const Kind&), const Kind& report) {
    add(Document::Heading{title});
    try {
      (this->*fill)(report);
      ++sections_written_;
    } catch (const Unavailable& error) {
      add(Document::Paragraph{std::string("Missing. ") + error.what()});
      if (!first_absence_) first_absence_ = error.absence();
    }
  }

  void insights(const Report& report) {
    const Insights found = find_insights(report, Depth::Complete, progress_);
    add(Document::Paragraph{found.verdict() + "."});
    for (const Finding& finding : found.findings) {
      add(Document::Heading{
          finding.title +
              (finding.at_stake > 0 ? ": " + finding.stake_text() + " " + finding.basis : ""),
          3});
      add(Document::Paragraph{finding.message});
      add(finding.facts());
    }
  }

  void memory(const PoplarReport& report) {
    const TileMemory& memory = *report.tile_memory(progress_);
    const Fit fit = check_fit(*report.target(), memory);
    add(Document::Paragraph{fit.explanation() + " " + totals_text(fit)});
    add(Document::Chart{
        "Tile",
        {{{"Including gaps", memory.total_including_gaps}, {"In use", memory.total}},
         fit.limit,
         {}}});
  }

  void liveness(const PoplarReport& report) {
    const Scope tile(check_fit(*report.target(), *report.tile_memory(progress_)).fullest.front());
    const LivenessCurve curve = liveness_curve(report, tile, progress_);
    std::vector<Bytes> live = curve.not_always_live;
    for (Bytes& bytes : live) bytes += curve.always_live;
    add(Document::Chart{
        "Step",
        {{{"Live", live}, {"Always live", std::vector(live.size(), curve.always_live)}},
         curve.limit,
         {}}});
    add(Document::Paragraph{fmt::format("{} peaks at step {}, with these variables live. {}",
                                        tile.name(), curve.peak.value, explanation_of(curve))});
    add(first_rows(live_variable_table(live_variables(report, tile, curve.peak, progress_),
                                       VariableSources(report, progress_))));
  }

  void operations(const PoplarReport& report) {
    const auto operations =
        std::make_shared<const Operations>(summarise_operations(report, {}, progress_));
    add(Document::Paragraph{"Those of " + operations->layer + ". " +
                            summary_of(*operations->attribution)});
    add(first_rows(operation_table(operations)));
  }

  void lines(const PoplarReport& report) {
    add(first_rows(
        source_line_table(std::make_shared<const SourceLines>(source_lines(report, progress_)))));
  }

  void cycles(const PoplarReport& report) {
    const Trace& trace = *report.trace(progress_);
    if (!trace.blocks.empty()) {
      add(blocks_facts(trace));
      add(first_rows(block_group_table(report, group_blocks(trace), progress_)));
    }
    if (trace.steps.empty()) return;
    const auto ledger = ledger_of(report, std::nullopt, {}, progress_);
    const std::vector<ExecutedId> steps = trace.step_ids();
    add(trace_facts(trace, *ledger, steps));
    add(elapsed_facts(*timeline_of(report, progress_), std::nullopt));
    add(throughput_facts(report, steps, ledger->device_cycles(), progress_));
    Document::Bars bars;
    for (const Cause cause : causes_in_order) {
      const Cycles cycles = ledger->by_cause.at(static_cast<std::size_t>(cause));
      if (cause != Cause::HostWait && cycles > 0)
        bars.bars.push_back({std::string(title_of(cause)), cycles, format_count(cycles, "cycle")});
    }
    add(std::move(bars));
    add(first_rows(ledger_table(ledger, true)));
    if (const Table table = transfer_table(sum_transfers(trace, steps), trace.clock_hz);
        table.row_count > 0)
      add(first_rows(table));
  }

  void pipeline(const PoplarReport& report) {
    const Pipeline stages = describe_pipeline(report, {}, progress_);
    add(Document::Paragraph{pipeline_verdict(stages) + " " + pipeline_note(stages)});
    add(Document::Rows{stage_table(stages), 0});
  }

  void target(const PoplarReport& report) {
    add(target_facts(report, progress_));
    std::vector<Fact> compilation = compilation_facts(report, progress_);
    compilation.push_back(framework_fact(report, progress_));
    add(compilation);
    if (report.instrumentation(progress_)) add(instrumentation_facts(report, progress_));
    add(first_rows(options_table(report, progress_)));
  }

  void layers(const SigmaStarReport& report) {
    add(log_facts(report, progress_));
    const Layers all = load_layers(report, progress_);
    Document::Bars bars;
    for (const LayerId id : all.typical)
      bars.bars.push_back({layer_title(all, all[id]), all[id].cycles,
                           format_count(all[id].cycles, "cycle") + ", " + bound_text(all[id])});
    std::ranges::stable_sort(bars.bars, std::greater(), &Document::Bars::Bar::value);
    bars.bars.resize(std::min<std::size_t>(bars.bars.size(), 15));
    add(std::move(bars));
    if (all.split.count > 1) add(first_rows(inference_table(all)));
    add(Document::Rows{all.split.count > 1 ? layer_spread_table(all) : layers_table(all), 1000});
  }

  void model(const SigmaStarReport& report) {
    const OfflineModel& read = *report.model(progress_);
    add(model_facts(read));
    if (read.lists_operators()) add(Document::Rows{operator_table(read), 1000});
  }

  void buffer(const SigmaStarReport& report) {
    const OfflineModel& read = *report.model(progress_);
    const ModelMemory estimate = estimate_memory(read);
    add(Document::Paragraph{buffer_sentence(read, estimate)});
    Document::Chart chart{"Operator", {{{"Live, by an estimate", estimate.live_bytes}}, {}, {}}};
    if (const std::optional<Bytes> stated = read.variable_buffer_bytes)
      chart.set.series.push_back(
          {"Stated buffer", std::vector(estimate.live_bytes.size(), *stated)});
    add(std::move(chart));
    add(first_rows(live_tensor_table(read, estimate, estimate.peak)));
  }

  void shares(const SigmaStarReport& report) {
    const OperatorShares& table = *report.operator_shares(progress_);
    add(Document::Rows{type_share_table(table), 0});
    if (!table.operators.empty()) add(Document::Rows{operator_share_table(table), 1000});
  }

  void types(const SigmaStarReport& report) {
    add(Document::Rows{totals_table(totals_by_type(load_layers(report, progress_))), 0});
  }

  void printouts(const SigmaStarReport& report) {
    add(printout_facts(report, progress_));
    add(first_rows(tensors_table(report, progress_)));
  }

  const Report& report_;
  const Progress& progress_;
  Document document_;
  std::optional<Absence> first_absence_;
  int sections_written_ = 0;
};

}  // namespace

Document analysis_document(const Report& report, const Progress& progress) {
  return Writer(report, progress).write();
}

}  // namespace tilescope
