// The code and the vertex state on the fullest tile.

#include <fmt/core.h>

#include <algorithm>

#include "analysis/insights/rules.hpp"
#include "tilescope/analysis/memory/glossary.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::rules {
namespace {

struct Owner {
  std::string name;
  Bytes size = 0;
  std::optional<ProgramId> program;
};

/// `owners` is asked only when the categories that `counts` picks are large enough to matter.
Findings blame(Investigation& known, const char* rule, const char* title, const char* advice,
               bool (*counts)(std::string_view),
               const std::function<std::vector<Owner>()>& owners) {
  Bytes size = 0;
  for (const CategoryMemory& category : *known.report.category_memory(known.progress))
    size += counts(category.name) ? category.total.at(known.fullest().value) : 0;
  if (!known.worth_noting(size)) return {};
  Finding finding = known.on_tile(rule, title, size);
  finding.message =
      fmt::format("{} takes {} bytes of tile {}, {} of what it needs.", title, format_count(size),
                  known.fullest().value, percent(size, known.fit().fullest_bytes));
  finding.advice = advice;
  const auto listed = Part<std::vector<Owner>>::from(owners);
  std::vector<Owner> largest = listed ? *listed : std::vector<Owner>();
  std::erase_if(largest, [](const Owner& owner) { return owner.size == 0; });
  if (largest.empty()) return {finding};
  std::ranges::stable_sort(largest, std::greater(), &Owner::size);
  largest.resize(std::min<std::size_t>(largest.size(), 5));
  for (const Owner& owner : largest)
    finding.evidence.push_back({format_count(owner.size, "byte"), owner.name});
  finding.message += fmt::format(" The largest part, {} bytes, is that of {}.",
                                 format_count(largest.front().size), largest.front().name);
  finding.source = known.line_of(largest.front().program);
  if (largest.front().program)
    finding.place = {.kind = Finding::Place::Kind::Programs, .program = largest.front().program};
  return {finding};
}

}  // namespace

Findings vertex_state(Investigation& known) {
  return blame(
      known, "vertex_state", "Vertex state",
      "Each compute set has its own. Reuse repeated parts of the graph: a loop with "
      "program::Repeat, a function with poputil::graphfn, or PopART's outlining "
      "(outlineThreshold).",
      [](std::string_view category) { return group_of(category) == CategoryGroup::VertexState; },
      [&] {
        const Programs& programs = *known.report.programs(known.progress);
        std::map<std::string_view, ProgramId> runners;
        for (ProgramId id; id.value < programs.programs.size(); ++id.value) {
          if (programs[id].compute_set) runners.try_emplace(programs.name(id), id);
        }
        std::vector<Owner> owners;
        const auto sets = known.report.compute_set_memory(Scope(known.fullest()), known.progress);
        for (const VertexMemory& set : *sets)
          owners.push_back(
              {set.name, set.total(),
               runners.contains(set.name) ? std::optional(runners[set.name]) : std::nullopt});
        return owners;
      });
}

Findings vertex_code(Investigation& known) {
  return blame(
      known, "vertex_code", "Vertex code",
      "A tile holds the code of every codelet that runs on it, once for each data type. Use fewer "
      "types, or map rarely used operations to other tiles (Graph::createVirtualGraph).",
      [](std::string_view category) { return category == "vertexCode"; },
      [&] {
        std::vector<Owner> owners;
        const auto types = known.report.vertex_type_memory(Scope(known.fullest()), known.progress);
        for (const VertexMemory& type : *types)
          owners.push_back({type.name, type.code.value_or(0), {}});
        return owners;
      });
}

Findings exchange_code(Investigation& known) {
  return blame(
      known, "exchange_code", "Exchange code",
      "It grows with the number of separate messages. Set the engine option "
      "opt.internalExchangeOptimisationTarget to memory, and reuse repeated parts of the graph "
      "with poputil::graphfn or outlining.",
      [](std::string_view category) { return group_of(category) == CategoryGroup::ExchangeCode; },
      [&] {
        std::vector<Owner> owners;
        const auto exchanges = known.report.exchange_memory(Scope(known.fullest()), known.progress);
        for (const ExchangeMemory& exchange : *exchanges)
          owners.push_back({known.report.programs()->label(exchange.program),
                            exchange.code.value_or(0), exchange.program});
        return owners;
      });
}

}  // namespace tilescope::rules
