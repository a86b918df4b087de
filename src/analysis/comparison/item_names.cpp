#include "analysis/comparison/item_names.hpp"

#include <algorithm>

#include "analysis/attribution/sources.hpp"
#include "analysis/attribution/step_names.hpp"
#include "analysis/comparison/listings.hpp"
#include "analysis/name_groups.hpp"
#include "model/layer_log.hpp"
#include "report/sigmastar/sigmastar_report.hpp"

namespace tilescope {
namespace {

/// The ids that have each of some names or shapes of name, ascending.
struct Namesakes {
  std::map<std::string, std::vector<std::uint32_t>> by_name;
  std::map<std::string, std::vector<std::uint32_t>> by_shape;

  void collect(const ItemNames& items, const Progress& progress) {
    for (std::uint32_t id = 0; id < items.count; ++id) {
      if (id % 65536 == 0) progress.report("Finding the selection again", id, items.count);
      const std::string name = items.name(id);
      const auto alike = by_shape.find(shape_of(name));
      if (alike == by_shape.end()) continue;
      alike->second.push_back(id);
      if (const auto same = by_name.find(name); same != by_name.end()) same->second.push_back(id);
    }
  }
};

std::size_t rank_among(const std::vector<std::uint32_t>& ids, std::uint32_t id) {
  return static_cast<std::size_t>(std::ranges::lower_bound(ids, id) - ids.begin());
}

std::string typed_name(std::string_view type, std::string_view name) {
  return std::string(type).append(" ").append(without_popart_ids(name));
}

}  // namespace

ItemNames program_names(const PoplarReport& report, const Progress& progress) {
  const Programs& programs = *report.programs(progress);
  return {static_cast<std::uint32_t>(programs.programs.size()), [&programs](std::uint32_t id) {
            return typed_name(programs.type({id}), programs.name({id}));
          }};
}

ItemNames step_names(const PoplarReport& report, const Progress& progress) {
  const Steps& steps = *report.steps(progress);
  return {static_cast<std::uint32_t>(steps.size()),
          [&steps, programs = program_names(report, progress)](std::uint32_t id) {
            return programs.name(steps[id].program.value);
          }};
}

ItemNames executed_names(const PoplarReport& report, const Progress& progress) {
  const Trace& trace = *report.trace(progress);
  return {static_cast<std::uint32_t>(trace.steps.size()), [&trace](std::uint32_t id) {
            return typed_name(trace.strings[trace.steps[id].type], trace.label({id}));
          }};
}

ItemNames layer_names(const SigmaStarReport& report, const Progress& progress) {
  const LayerLog& log = *report.layer_log(progress);
  return {static_cast<std::uint32_t>(log.layers.size()), [&log](std::uint32_t id) {
            return typed_name(std::to_string(log.layers[id].core.value),
                              std::to_string(log.layers[id].index));
          }};
}

ItemNames context_names(const PoplarReport& report, const Progress& progress) {
  const DebugContexts& contexts = *report.debug_contexts(progress);
  // Ids usually count from 1 without holes. Far past that, they are not looked for.
  const std::size_t last = contexts.contexts.empty() ? 0 : contexts.contexts.back().id.value;
  return {static_cast<std::uint32_t>(std::min(last, 4 * contexts.contexts.size()) + 1),
          [&contexts](std::uint32_t id) {
            const DebugContext* context = contexts.find({id});
            if (context == nullptr) return std::string();
            return typed_name(contexts.layer_name_of(*context), context_name(contexts, *context));
          }};
}

std::map<std::uint32_t, std::uint32_t> find_by_name(const std::set<std::uint32_t>& ids,
                                                    const ItemNames& from, const ItemNames& to,
                                                    const Progress& progress) {
  const std::vector<std::uint32_t> known(ids.begin(), ids.lower_bound(from.count));
  Namesakes before;
  for (const std::uint32_t id : known) {
    before.by_name[from.name(id)];
    before.by_shape[shape_of(from.name(id))];
  }
  Namesakes after = before;
  before.collect(from, progress);
  after.collect(to, progress);

  std::map<std::uint32_t, std::uint32_t> found;
  for (const std::uint32_t id : known) {
    const std::string name = from.name(id);
    const std::vector<std::uint32_t>& same = after.by_name.at(name);
    const std::vector<std::uint32_t>& alike = after.by_shape.at(shape_of(name));
    const std::vector<std::uint32_t>& alike_before = before.by_shape.at(shape_of(name));
    if (const std::size_t rank = rank_among(before.by_name.at(name), id); rank < same.size()) {
      found[id] = same[rank];
    } else if (same.empty() && alike.size() == alike_before.size()) {
      found[id] = alike[rank_among(alike_before, id)];
    }
  }
  return found;
}

}  // namespace tilescope
