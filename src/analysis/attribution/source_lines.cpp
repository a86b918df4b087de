#include "analysis/attribution/source_lines.hpp"

#include <algorithm>

#include "analysis/attribution/sources.hpp"

namespace tilescope {

SourceLines source_lines(const PoplarReport& report, const Progress& progress) {
  return source_lines_at(report, std::nullopt, progress);
}

SourceLines source_lines_at(const PoplarReport& report, std::optional<TileId> peak_of,
                            const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  SourceLines result;
  std::map<std::pair<StringId, std::uint32_t>, std::size_t> positions;
  const auto line_for = [&](const DebugContext& context) -> SourceLine& {
    const ContextSite& site = contexts.site_of(context);
    const auto [position, added] =
        positions.try_emplace({site.file, site.line}, result.lines.size());
    if (added)
      result.lines.push_back(
          {{std::string(contexts.strings[site.file]), site.line}, {}, {}, context.id});
    return result.lines[position->second];
  };
  for (const DebugContext& context : contexts.contexts) {
    if (is_user_line(contexts, context) && !context.discarded) line_for(context);
    progress.throw_if_cancelled();
  }
  if (result.lines.empty() && !contexts.complete) {
    throw_unreadable(report.files().find(FileKind::DebugInfo)->location.display_path(),
                     "is cut short before its file names, so no line has a file",
                     "Capture the report again, and let the program finish.");
  }

  result.attribution =
      peak_of ? attribute_peak(report, *peak_of, progress) : attribute_costs(report, progress);
  Costs attributed;
  for (std::uint32_t position = 0; position < result.attribution->items.size(); ++position) {
    const CostItem& item = result.attribution->items[position];
    const DebugContext* context = nullptr;
    for (const ContextId candidate : item.candidates()) {
      if (context == nullptr) context = user_context(contexts, candidate);
    }
    if (context == nullptr) {
      result.unattributed_items.push_back(position);
      continue;
    }
    SourceLine& line = line_for(*context);
    line.items.push_back(position);
    line.costs += item.costs;
    attributed += item.costs;
  }
  if (peak_of)
    std::erase_if(result.lines, [](const SourceLine& line) { return line.items.empty(); });
  result.unattributed = remainder_of(result.attribution->total, attributed);
  std::ranges::sort(result.lines, [](const SourceLine& a, const SourceLine& b) {
    return a.costs.bytes() != b.costs.bytes() ? a.costs.bytes() > b.costs.bytes()
                                              : a.location < b.location;
  });
  return result;
}

}  // namespace tilescope
