#include "gui/shell/view.hpp"

#include "gui/memory/memory_view.hpp"
#include "gui/summary/summary_view.hpp"

namespace tilescope::gui {
namespace {

template <typename Page>
View* make(Session& session) {
  return new Page(session);
}

constexpr auto views = std::to_array<ViewInfo>({
    {ViewId::Summary, "summary", QT_TRANSLATE_NOOP("View", "Summary"), make<SummaryView>},
    {ViewId::Memory, "memory", QT_TRANSLATE_NOOP("View", "Memory"), make<MemoryView>},
});

}  // namespace

std::span<const ViewInfo> all_views() {
  return views;
}

}  // namespace tilescope::gui
