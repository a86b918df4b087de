// Whether the program fits, and the room that the allocator leaves unused.

#include <algorithm>

#include "analysis/insights/rules.hpp"
#include "analysis/memory/categories.hpp"
#include "core/ranges.hpp"

namespace tilescope::rules {
namespace {

using Behind = figures::Gaps::Behind;

bool is_profiler_entry(const AddressSpace::Entry& entry) {
  return is_profilers(entry.variable.base_name, entry.category);
}

/// For a program whose tiles have room for all that it has, but cannot run all of its code.
Observation of_too_much_code(Investigation& known, const Fit::Code& code) {
  Observation observation =
      known.on_tile(figures::Capacity{.fit = known.fit()}, code.bytes - code.limit, code.tile);
  observation.severity = Observation::Severity::Critical;
  if (const auto* categories = known.report.category_memory(known.progress).get()) {
    for (const CategoryMemory& category : *categories) {
      if (const Bytes bytes = category.total.at(code.tile.value);
          bytes > 0 && is_code_category(category.name))
        observation.cited.push_back({category.name, bytes});
    }
  }
  std::ranges::stable_sort(observation.cited, std::greater(), &Observation::Citation::amount);
  return observation;
}

Behind behind_gap(const AddressSpace& space, const Variable& variable, const AddressRange& gap) {
  Behind behind{.name = variable.name,
                .size = variable.size,
                .constraints = std::ssize(variable.element_constraints),
                .alignment = variable.alignment,
                .is_due_to_profiler = is_profiler_entry(*space.find(variable.id))};
  if (variable.needs_interleaved && variable.offset == space.target.interleaved_offset) {
    behind.reason = Behind::Reason::Interleaved;
    return behind;
  }
  for (const VariableId id : variable.element_constraints) {
    const AddressSpace::Entry* other = space.find(id);
    if (other != nullptr && space.target.element_at(other->variable.end() - 1) ==
                                space.target.element_at(std::max<Bytes>(gap.begin - 1, 0))) {
      behind.reason = Behind::Reason::OneConstraint;
      behind.other = other->variable.name;
      behind.is_due_to_profiler = behind.is_due_to_profiler || is_profiler_entry(*other);
      return behind;
    }
  }
  if (behind.constraints > 0) {
    behind.reason = Behind::Reason::Constraints;
  } else if (variable.alignment > gap.size()) {
    behind.reason = Behind::Reason::Alignment;
  }
  return behind;
}

}  // namespace

Found fit(Investigation& known) {
  const Fit& fit = known.fit();
  if (fit.tiles_over == 0 && fit.has_too_much_code()) return {of_too_much_code(known, *fit.code)};
  figures::Capacity capacity{.fit = fit};
  for (const TileId tile : std::span(fit.fullest).first(fit.tiles_over))
    capacity.excess_bytes.push_back(known.report.tile_memory()->total_including_gaps[tile.value] -
                                    fit.limit);
  Observation observation = known.on_tile({}, std::max<Bytes>(0, fit.fullest_bytes - fit.limit));
  observation.severity = fit.fits() ? Observation::Severity::Note : Observation::Severity::Critical;
  const auto peak = Part<TilePeak>::from([&] { return known.peak(); });
  if (peak && !peak->live.empty()) {
    capacity.peak = {.step = peak->step, .live_bytes = peak->bytes};
    if (!known.is_quick())
      capacity.peak->by_use = peak_by_use(*peak, VariableRoles(known.report, known.progress));
    if (const Part<std::string> label = known.report.label_at(peak->step, known.progress))
      capacity.peak->program = *label;
    known.cite(observation, peak->live);
    observation.place.kind = Observation::Place::Kind::Liveness;
    observation.place.step = peak->step;
  }
  observation.figures = std::move(capacity);
  return {observation};
}

Found gaps(Investigation& known) {
  const AddressSpace space = address_space(known.report, known.fullest(), known.progress);
  const Bytes unused = space.highest - space.occupied;
  if (space.gaps.empty() || !known.worth_noting(unused)) return {};
  const AddressRange gap = std::ranges::max(space.gaps, {}, &AddressRange::size);
  figures::Gaps gaps{
      .highest_address = space.highest,
      .gap_begin = gap.begin,
      .gap_end = gap.end,
      .ends_at_element = std::ranges::binary_search(space.target.element_offsets, gap.end),
      .topmost = true};
  std::vector<const Variable*> behind;
  for (const AddressSpace::Entry& entry : space.entries) {
    if (entry.variable.offset == gap.end && entry.variable.size > 0)
      behind.push_back(&entry.variable);
    if (entry.variable.offset > gap.end) gaps.topmost = false;
  }
  std::ranges::stable_sort(behind, std::greater(), &Variable::size);
  for (const Variable* variable : behind) gaps.behind.push_back(behind_gap(space, *variable, gap));

  const bool is_due_to_profiler = gaps.is_due_to_profiler();
  Observation observation = known.on_tile(std::move(gaps), unused);
  if (!known.tight()) observation.severity = Observation::Severity::Note;
  const Variable& first = *behind.front();
  if (!is_due_to_profiler) observation.source = known.line_of(first.unlowered);
  observation.variable = first.base_name;
  observation.lowered_variable = first.name;
  observation.place.variable = first.id;
  return {observation};
}

Found memory_regions(Investigation& known) {
  using Required = figures::OutsideRegion::Region;
  constexpr Bytes low_memory_bytes = Bytes{256} * 1024;
  const Bytes interleaved = known.report.target()->interleaved_offset.value_or(0);
  const auto on_tile = known.report.tile_variables(known.fullest(), known.progress);
  const auto lies_outside = [&](const Variable& variable, Required region) {
    if (region == Required::Lowest)
      return variable.needs_low_memory && variable.end() > low_memory_bytes;
    if (region == Required::Interleaved)
      return variable.needs_interleaved && variable.offset < interleaved;
    // Too much code is the finding about fitting.
    return variable.executable && interleaved > 0 && variable.end() > interleaved &&
           !known.fit().has_too_much_code();
  };
  Found found;
  for (const Required region : {Required::Executable, Required::Lowest, Required::Interleaved}) {
    std::vector<Observation::Citation> outside;
    for (const Variable& variable : on_tile->variables) {
      if (variable.size > 0 && lies_outside(variable, region))
        outside.push_back({variable.name, variable.size});
    }
    if (outside.empty()) continue;
    std::ranges::stable_sort(outside, std::greater(), &Observation::Citation::amount);
    Observation& observation = found.emplace_back(known.on_tile(
        figures::OutsideRegion{region, region == Required::Lowest ? low_memory_bytes : interleaved},
        total_of(outside, &Observation::Citation::amount)));
    observation.severity = Observation::Severity::Warning;
    append(observation.cited, first_few(outside, Observation::most_cited));
  }
  return found;
}

}  // namespace tilescope::rules
