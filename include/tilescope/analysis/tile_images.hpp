#pragma once

#include "tilescope/analysis/series.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/report/report.hpp"

namespace tilescope {

/// The code, data and stack of every tile's image in archive.a. Reads the whole archive.
SeriesSet tile_image_series(const Report& report, const Progress& progress = {});

Table section_table(const TileImage& image);
/// Throws Unavailable for an image without symbols.
Table symbol_table(const TileImage& image);
/// "732 bytes of code, 256 of data and 296 of stack".
std::string image_sizes_text(const TileImage& image);

}  // namespace tilescope
