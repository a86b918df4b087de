#include "cli/commands.hpp"
#include "tilescope/analysis/tile_images.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::cli {
namespace {

Result one_image(const Request& request, TileId tile) {
  using Section = TileImage::Section;
  using Symbol = TileImage::Symbol;
  const Part<TileImage> image = request.report.tile_image(tile, request.progress);
  Result result{.rows_key = "sections", .heading_only = true};
  result.rows = TableOf(image->sections)
                    .add("name", Unit::Text, &Section::name)
                    .add("bytes", Unit::Size, &Section::size)
                    .add("address", Unit::Address, &Section::address)
                    .table();
  const Table symbols = TableOf(image->symbols)
                            .add("name", Unit::Text, &Symbol::name)
                            .add("bytes", Unit::Size, &Symbol::size)
                            .add("address", Unit::Address, &Symbol::address)
                            .table();
  result.fields = {{"tile", tile.value},
                   {"code", or_null(image->code)},
                   {"data", or_null(image->data)},
                   {"stack", or_null(image->stack)},
                   {"symbols", to_json(symbols)}};
  result.heading = Scope(tile).name() + ": " + image_sizes_text(*image) + ".\n\n" +
                   to_text(section_table(*image));
  if (const auto table = Part<Table>::from([&] { return symbol_table(*image); })) {
    result.heading += "\n" + to_text(*table, {}, request.options.top);
  } else {
    result.warnings.push_back(table.absence().message());
  }
  return result;
}

}  // namespace

Result archive(const Request& request) {
  if (request.options.tile) return one_image(request, {*request.options.tile});
  const auto set =
      std::make_shared<const SeriesSet>(tile_image_series(request.report, request.progress));
  const std::size_t tiles = set->series.front().values.size();
  Result result{.rows_key = "tiles",
                .heading = "archive.a has " +
                           format_count(static_cast<std::int64_t>(tiles), "tile image") + ".\n",
                .rank_column = 1};
  result.rows = {
      tiles,
      {{"tile", Unit::Id, [](std::size_t tile) { return Cell(static_cast<std::int64_t>(tile)); }}}};
  for (const char* key : {"code", "data", "stack"}) {
    const std::size_t series = result.rows.columns.size() - 1;
    result.rows.columns.push_back({key, Unit::Size, [set, series](std::size_t tile) {
                                     return Cell(set->series[series].values[tile]);
                                   }});
  }
  return result;
}

}  // namespace tilescope::cli
