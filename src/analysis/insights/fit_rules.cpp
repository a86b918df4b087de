// Whether the program fits, and the room that the allocator leaves unused.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/insights/rules.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::rules {
namespace {

std::string overflowing_tiles(Investigation& known) {
  constexpr std::size_t most_listed = 8;
  const Fit& fit = known.fit();
  std::vector<std::string> tiles;
  for (const TileId tile : std::span(fit.fullest).first(std::min(fit.tiles_over, most_listed)))
    tiles.push_back(fmt::format(
        "{} by {}", tile.value,
        format_bytes(known.report.tile_memory()->total_including_gaps[tile.value] - fit.limit)));
  return fmt::format("{}{}", fmt::join(tiles, ", "),
                     fit.tiles_over > most_listed
                         ? fmt::format(", and {} more", fit.tiles_over - most_listed)
                         : "");
}

/// Why the allocator could not put it lower.
std::string reason_for_place(const AddressSpace& space, const Variable& variable,
                             const AddressRange& gap) {
  if (variable.needs_interleaved && variable.offset == space.target.interleaved_offset)
    return "needs interleaved memory, which starts here";
  for (const VariableId id : variable.element_constraints) {
    const AddressSpace::Entry* other = space.find(id);
    if (other != nullptr && space.target.element_at(other->variable.end() - 1) ==
                                space.target.element_at(std::max<Bytes>(gap.begin - 1, 0)))
      return "may not share a memory element with " + other->variable.name;
  }
  if (!variable.element_constraints.empty())
    return "may not share a memory element with " +
           format_count(std::ssize(variable.element_constraints), "other variable");
  return variable.alignment > gap.size() ? fmt::format("is aligned to {} bytes", variable.alignment)
                                         : "";
}

}  // namespace

Findings fit(Investigation& known) {
  const Fit& fit = known.fit();
  Finding finding = known.on_tile("fit", fit.fits() ? "It fits" : "It does not fit",
                                  std::max<Bytes>(0, fit.fullest_bytes - fit.limit));
  finding.severity = fit.fits() ? Finding::Severity::Note : Finding::Severity::Critical;
  finding.message = fit.explanation();
  if (!fit.fits()) finding.evidence.push_back({"Tiles over", overflowing_tiles(known)});
  finding.advice = fit.fits()
                       ? "Nothing to do. The room that is left allows a larger micro-batch, or a "
                         "higher availableMemoryProportion for faster matrix multiplications."
                       : "Shrink or spread what is live at that step; a what-if tries that without "
                         "compiling. The usual means are a smaller micro-batch with more gradient "
                         "accumulation, recomputation (poptorch.recomputationCheckpoint), and a "
                         "lower availableMemoryProportion.";
  if (const auto peak = Part<TilePeak>::from([&] { return known.peak(); });
      peak && !peak->live.empty()) {
    const auto& steps = known.report.steps(known.progress);
    const bool named = steps && peak->step.value < steps->size();
    finding.message += fmt::format(
        " It peaks at step {}{} with {} bytes live; the largest variable then is {}, of {} bytes.",
        peak->step.value,
        named ? ", " + known.report.programs()->label(steps->at(peak->step.value).program) + ","
              : "",
        format_count(peak->bytes), peak->live.front().name, format_count(peak->live.front().size));
    known.cite(finding, peak->live);
    finding.place.kind = Finding::Place::Kind::Liveness;
    finding.place.step = peak->step;
  }
  return {finding};
}

Findings gaps(Investigation& known) {
  const AddressSpace space = address_space(known.report, known.fullest(), known.progress);
  const Bytes unused = space.highest - space.occupied;
  if (space.gaps.empty() || !known.worth_noting(unused)) return {};
  const AddressRange gap = std::ranges::max(space.gaps, {}, &AddressRange::size);
  Finding finding = known.on_tile("gaps", "Gaps between variables", unused);
  if (!known.tight()) finding.severity = Finding::Severity::Note;
  std::vector<const Variable*> behind;
  bool topmost = true;
  for (const AddressSpace::Entry& entry : space.entries) {
    if (entry.variable.offset == gap.end && entry.variable.size > 0)
      behind.push_back(&entry.variable);
    topmost = topmost && entry.variable.offset <= gap.end;
  }
  std::ranges::stable_sort(behind, std::greater(), &Variable::size);
  bool explained = false;
  for (const Variable* variable :
       std::span(behind).first(std::min<std::size_t>(behind.size(), 5))) {
    const std::string reason = reason_for_place(space, *variable, gap);
    explained = explained || !reason.empty();
    finding.evidence.push_back({format_count(variable->size, "byte"),
                                variable->name + (reason.empty() ? "" : " " + reason)});
  }
  const Variable& first = *behind.front();
  const bool on_element = std::ranges::binary_search(space.target.element_offsets, gap.end);
  finding.message = fmt::format(
      "Tile {} has {} bytes of gaps, {} of what it needs. {} of at most {} bytes {} at {}{}{}, and "
      "{} {} bytes: {} ends at {}.",
      space.tile.value, format_count(unused), percent(unused, space.highest),
      format_count(std::ssize(behind), "variable"), format_count(first.size),
      behind.size() == 1 ? "sits" : "sit", format_count(gap.end),
      on_element ? ", the start of a memory element" : "",
      explained ? ", because of constraints or alignment" : "", behind.size() == 1 ? "adds" : "add",
      format_count(topmost ? space.highest - gap.begin : gap.size()),
      topmost ? "everything else" : "what is below", format_count(gap.begin));
  finding.advice =
      "A gap is free room for more variables, so it matters only on a tile that is full. In your "
      "own codelets, drop a poplar::constraint on elem(), or a demand for interleaved memory, that "
      "the code does not need. Otherwise map the variable to a tile with more room "
      "(Graph::setTileMapping).";
  finding.source = known.line_of(first.unlowered);
  finding.variable = first.base_name;
  finding.lowered_variable = first.name;
  finding.place.variable = first.id;
  return {finding};
}

}  // namespace tilescope::rules
