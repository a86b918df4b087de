#include "cli/commands.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/image_tables.hpp"
#include "tilescope/present/tile_images.hpp"

namespace tilescope::cli {
namespace {

Result one_image(const Request& request, TileId tile) {
  const Part<TileImage> image = request.report.tile_image(tile, request.progress);
  Result result{.rows_key = "sections", .heading_only = true};
  result.rows = data_of(section_table_in_file_order(image->sections));
  const auto symbols = Part<Table>::from([&] { return symbol_table(*image); });
  result.fields = {{"tile", tile.value},
                   {"code", or_null(image->code)},
                   {"data", or_null(image->data)},
                   {"stack", or_null(image->stack)},
                   {"symbols", symbols ? to_json(*symbols) : Json::array()}};
  result.heading = Scope(tile).name() + ": " + image_sizes_text(*image) + ".\n\n" +
                   to_text(section_table(*image));
  if (symbols) {
    result.heading += "\n" + to_text(*symbols, {}, request.options.top);
  } else {
    result.warnings.push_back(symbols.absence().message());
  }
  return result;
}

}  // namespace

Result archive(const Request& request) {
  if (request.options.tile) return one_image(request, {*request.options.tile});
  const auto set =
      std::make_shared<const SeriesSet>(tile_image_series(request.report, request.progress));
  const std::size_t tiles = set->series.front().values.size();
  return {.rows_key = "tiles",
          .rows = data_of(image_size_table(set)),
          .heading = "archive.a has " +
                     format_count(static_cast<std::int64_t>(tiles), "tile image") + ".\n",
          .rank_key = "code"};
}

}  // namespace tilescope::cli
