#pragma once

#include "tilescope/core/table.hpp"
#include "tilescope/model/program_details.hpp"
#include "tilescope/model/programs.hpp"
#include "tilescope/present/fact.hpp"
#include "tilescope/present/series.hpp"

namespace tilescope {

/// The mean over the largest: 1 when every tile has the same. Empty when all are zero.
std::optional<double> tile_balance(std::span<const std::int64_t> by_tile);

/// What there is to say about a program of its type.
std::vector<Fact> program_facts(const Program& program, const ProgramDetails& details);

struct TileMetric {
  std::string name;
  Unit unit = Unit::Size;
  SeriesSet set;
};
/// What can be drawn for each tile, the most telling first.
std::vector<TileMetric> program_metrics(const ProgramDetails& details);

}  // namespace tilescope
