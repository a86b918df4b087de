#include <fmt/core.h>

#include "tilescope/analysis/what_if/what_if.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/series.hpp"

namespace tilescope {

std::string WhatIf::verdict_text() const {
  constexpr std::array names{"Cannot fit", "May fit", "Likely to fit"};
  return names.at(static_cast<std::size_t>(verdict()));
}

std::string WhatIf::explanation() const {
  const Tile& worst = tiles.at(worst_after.value);
  std::string text = fmt::format(
      "The worst live peak would be {} of {} bytes, on tile {}; today it is {}, on tile {}. ",
      format_count(worst.peak_after), format_count(limit), worst_after.value,
      format_count(tiles.at(worst_before.value).peak_before), worst_before.value);
  if (tiles_over > 0)
    text += fmt::format("It would be over the limit on {}. ", format_count(tiles_over, "tile"));
  text += fmt::format(
      "This is an estimate and a lower bound, since the allocator adds gaps: today {} bytes on "
      "tile {}.",
      format_count(worst.gaps), worst_after.value);
  if (verdict() == Verdict::MayFit)
    text += fmt::format(" With today's gaps, {} would not fit.",
                        format_count(tiles_over_with_gaps, "tile"));
  return text;
}

SeriesSet WhatIf::series() const {
  SeriesSet set{
      {{"Live peak after (lower bound)", {}}, {"Today's gaps", {}, Series::Role::Stacked, true}},
      limit,
      {}};
  for (const Tile& tile : tiles) {
    set.series[0].values.push_back(tile.peak_after);
    set.series[1].values.push_back(tile.gaps);
  }
  return set;
}

}  // namespace tilescope
