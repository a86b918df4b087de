#include <fmt/core.h>
#include "tilescope/analysis/liveness/liveness.hpp"
#include "tilescope/analysis/memory/fit.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {

std::string Fit::verdict() const {
  return fits() ? "Fits" : "Does not fit";
}

std::string Fit::totals() const {
  return fmt::format("Over all tiles, {} bytes are in use, {} including gaps{}.",
                     format_count(total), format_count(total_including_gaps),
                     always_live ? "; " + format_count(*always_live) + " are always live" : "");
}

std::string Fit::explanation() const {
  const std::string need =
      fmt::format("Tile {} is the fullest: it needs {} of its {} bytes, including gaps",
                  fullest.front().value, format_count(fullest_bytes), format_count(limit));
  if (fits())
    return fmt::format("{}, which leaves {} free.", need, format_bytes(limit - fullest_bytes));
  return fmt::format("{} of {} {} over the limit. {}, which is {} too much.",
                     format_count(static_cast<std::int64_t>(tiles_over)),
                     format_count(std::ssize(fullest), "tile"), tiles_over == 1 ? "is" : "are",
                     need, format_bytes(fullest_bytes - limit));
}

std::string LivenessCurve::explanation() const {
  if (scope.tile())
    return "Live bytes are a lower bound: the tile also needs the gaps that alignment and "
           "constraints leave.";
  if (!sum_of_tile_peaks)
    return "Tiles peak at different steps, so one can overflow while this sum stays below its "
           "limit.";
  const Bytes together = always_live + peak_bytes();
  const Bytes apart = always_live + *sum_of_tile_peaks;
  if (apart == together)
    return fmt::format(
        "Every tile peaks at step {}, so their peaks sum to this one. It is each tile that must "
        "fit, not the sum.",
        peak.value);
  return fmt::format(
      "The tiles' own peaks sum to {} more than this peak of {}, because they fall at different "
      "steps. It is each tile that must fit, not the sum.",
      format_bytes(apart - together), format_bytes(together));
}

}  // namespace tilescope
