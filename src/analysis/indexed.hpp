#pragma once

#include "report/index/report_index.hpp"
#include "tilescope/report/report.hpp"

namespace tilescope {

/// Like Report::derived, for a result that is worth keeping in the index too. `name` must tell it
/// from every other entry, of any type.
template <typename T, typename Make>
std::shared_ptr<const T> indexed(const Report& report, const std::string& name,
                                 const Progress& progress, const Make& make) {
  return report.derived<T>(name, progress, [&](const Progress& shared) {
    return report.index().get(name, shared, [&]() -> T { return make(shared); });
  });
}

}  // namespace tilescope
