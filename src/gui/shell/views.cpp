#include "gui/shell/views.hpp"

#include "gui/graph/graph_view.hpp"
#include "gui/insights/insights_view.hpp"
#include "gui/layers/layers_view.hpp"
#include "gui/liveness/liveness_view.hpp"
#include "gui/memory/memory_view.hpp"
#include "gui/model/model_view.hpp"
#include "gui/operations/operations_view.hpp"
#include "gui/pipeline/pipeline_view.hpp"
#include "gui/programs/programs_view.hpp"
#include "gui/source/source_view.hpp"
#include "gui/summary/log_summary_view.hpp"
#include "gui/summary/summary_view.hpp"
#include "gui/sweep/sweep_view.hpp"
#include "gui/trace/log_trace_view.hpp"
#include "gui/trace/trace_view.hpp"

namespace tilescope::gui {
namespace {

template <typename Page>
View* make(Session& session) {
  return new Page(session);
}

constexpr auto views = std::to_array<ViewInfo>({
    {ViewId::Summary,
     "summary",
     QT_TRANSLATE_NOOP("View", "Summary"),
     {.poplar = make<SummaryView>, .sigmastar = make<LogSummaryView>}},
    {ViewId::Insights,
     "insights",
     QT_TRANSLATE_NOOP("View", "Insights"),
     {.poplar = make<InsightsView>, .sigmastar = make<InsightsView>},
     ViewSubject::Variables},
    {ViewId::Memory,
     "memory",
     QT_TRANSLATE_NOOP("View", "Memory"),
     {.poplar = make<MemoryView>},
     ViewSubject::Variables},
    {ViewId::Liveness,
     "liveness",
     QT_TRANSLATE_NOOP("View", "Liveness"),
     {.poplar = make<LivenessView>},
     ViewSubject::Variables},
    {ViewId::Programs,
     "programs",
     QT_TRANSLATE_NOOP("View", "Program Tree"),
     {.poplar = make<ProgramsView>}},
    {ViewId::Operations,
     "operations",
     QT_TRANSLATE_NOOP("View", "Operations"),
     {.poplar = make<OperationsView>},
     ViewSubject::Costs},
    {ViewId::Graph,
     "graph",
     QT_TRANSLATE_NOOP("View", "Graph"),
     {.poplar = make<GraphView>},
     ViewSubject::Costs},
    {ViewId::Source,
     "source",
     QT_TRANSLATE_NOOP("View", "Source"),
     {.poplar = make<SourceView>},
     ViewSubject::Costs},
    {ViewId::Trace,
     "trace",
     QT_TRANSLATE_NOOP("View", "Trace"),
     {.poplar = make<TraceView>, .sigmastar = make<LogTraceView>},
     ViewSubject::Run},
    {ViewId::Layers,
     "layers",
     QT_TRANSLATE_NOOP("View", "Layers"),
     {.sigmastar = make<LayersView>}},
    {ViewId::Pipeline,
     "pipeline",
     QT_TRANSLATE_NOOP("View", "Pipeline"),
     {.poplar = make<PipelineView>},
     ViewSubject::Stages},
    {ViewId::Sweep,
     "sweep",
     QT_TRANSLATE_NOOP("View", "Sweep"),
     {.poplar = make<SweepView>},
     ViewSubject::OtherReports},
    {ViewId::Model, "model", QT_TRANSLATE_NOOP("View", "Model"), {.sigmastar = make<ModelView>}},
});

}  // namespace

std::span<const ViewInfo> all_views() {
  return views;
}

}  // namespace tilescope::gui
