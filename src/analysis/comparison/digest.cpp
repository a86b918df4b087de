#include "analysis/comparison/digest.hpp"

#include "analysis/attribution/model_operations.hpp"
#include "analysis/comparison/listings.hpp"
#include "analysis/liveness/liveness.hpp"
#include "analysis/trace/run_groups.hpp"
#include "core/allocator.hpp"
#include "report/poplar/derived.hpp"

namespace tilescope {
namespace {

using DigestEntry = ComparisonDigest::Entry;

class Digester {
 public:
  explicit Digester(const Report& report) : report_(report), held_(report.poplar()) {}

  /// In stages by what the listings need, so that the store has to hold only some of it at once.
  ComparisonDigest run(const Progress& progress) {
    const auto load_stage = [&](const std::vector<PoplarReport::Load>& loads) {
      report_.poplar().load_together(loads, progress);
    };
    load_stage({ahead(Grouping::Causes), ahead(Section::Variables), &PoplarReport::debug_contexts,
                ahead(Section::Programs), ahead(Section::FullestTile), grouped_runs_of,
                ahead(Grouping::Roles), model_operations});
    load_stage({ahead(Grouping::Stages)});
    ComparisonDigest digest{Subject(report_).totals(true, progress)};
    load_stage({ahead(Section::Steps), ahead(Grouping::Types), ahead(Grouping::ModelLayers)});
    load_stage({ahead(Section::Operations), ahead(Section::Lines)});
    for (std::size_t index = 0; index < grouping_count; ++index) {
      const auto grouping = static_cast<Grouping>(index);
      digest.groups[grouping] = entry(grouping, progress);
    }
    for (std::size_t index = 0; index < section_count; ++index) {
      const auto section = static_cast<Section>(index);
      digest.sections[section] = entry(section, progress);
    }
    return digest;
  }

 private:
  template <typename Which>
  PoplarReport::Load ahead(Which which) {
    return [this, which](const PoplarReport&, const Progress& progress) { entry(which, progress); };
  }

  Listing list(Section section, const Progress& progress) const {
    return list_section(report_, section, Runs::Main, progress);
  }

  Listing list(Grouping grouping, const Progress& progress) const {
    return list_groups(report_, grouping, IdleCycles::Apart, progress);
  }

  template <typename Which>
  DigestEntry entry(Which which, const Progress& progress) {
    const std::string name = "listing of " + std::string(to_string(which));
    const Part<Packed<Listing>>& packed =
        derived_part(held_, name, progress, [&](const PoplarReport&, const Progress& shared) {
          return Packed<Listing>::of(list(which, shared), shared);
        });
    if (!packed) return {{}, packed.absence()};
    return {*packed};
  }

  const Report& report_;
  /// It holds the listings that have been made.
  const PoplarReport held_;
};

}  // namespace

Listing ComparisonDigest::Entry::listing(const Progress& progress) const {
  if (absence) throw Unavailable(*absence);
  return packed.unpacked(progress);
}

ComparisonDigest digest_of(const Report& report, const Progress& progress) {
  ComparisonDigest digest = report.store().index().get(
      "digest", progress, [&] { return Digester(report).run(progress); });
  report.store().evict_unused();
  return_freed_memory();
  // It depends on the path by which the report was found.
  digest.totals.title = report.files().title;
  return digest;
}

}  // namespace tilescope
