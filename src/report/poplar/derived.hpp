#pragma once

#include "report/poplar/poplar_report.hpp"
#include "report/store/store.hpp"

namespace tilescope {

/// The result called `name` that follows from a report, which `make(report, progress)` computes
/// when the store lacks it. `make` gets a copy of the report, so that what only it uses can be
/// evicted afterwards.
template <StoreEntry::Lifetime Life = StoreEntry::Lifetime::Evictable, typename Make>
const auto& derived_part(const PoplarReport& report, const std::string& name,
                         const Progress& progress, const Make& make) {
  return stored<Life>(report.client(), name, progress,
                      [&](const Progress& shared) { return make(PoplarReport(report), shared); });
}

/// The same, for a result that is worth keeping in the index too.
template <StoreEntry::Lifetime Life = StoreEntry::Lifetime::Evictable, typename Make>
const auto& indexed_part(const PoplarReport& report, const std::string& name,
                         const Progress& progress, const Make& make) {
  return derived_part<Life>(
      report, name, progress, [&](const PoplarReport& own, const Progress& shared) {
        return own.client().store().index().get(name, shared, [&] { return make(own, shared); });
      });
}

/// These two throw Unavailable if `make` did.
template <typename Make>
auto derived(const PoplarReport& report, const std::string& name, const Progress& progress,
             const Make& make) {
  const auto& part = derived_part(report, name, progress, make);
  part.require();
  return part.shared();
}

template <StoreEntry::Lifetime Life = StoreEntry::Lifetime::Evictable, typename Make>
auto indexed(const PoplarReport& report, const std::string& name, const Progress& progress,
             const Make& make) {
  const auto& part = indexed_part<Life>(report, name, progress, make);
  part.require();
  return part.shared();
}

}  // namespace tilescope
