#pragma once

#include "tilescope/present/series.hpp"
#include "tilescope/report/report.hpp"

namespace tilescope {

/// The code, data and stack of every tile's image in archive.a. Reads the whole archive.
SeriesSet tile_image_series(const Report& report, const Progress& progress = {});

}  // namespace tilescope
