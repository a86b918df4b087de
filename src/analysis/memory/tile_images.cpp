#include "tilescope/analysis/tile_images.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tilescope/core/table_of.hpp"

namespace tilescope {

SeriesSet tile_image_series(const Report& report, const Progress& progress) {
  const ArchiveIndex& archive = *report.archive(progress);
  SeriesSet set{
      {{"Code"}, {"Data"}, {"Stack"}}, std::nullopt, "As the linker recorded them in archive.a."};
  for (TileId tile; tile.value < archive.tiles.size(); ++tile.value) {
    progress.report("Reading tile images", tile.value, archive.tiles.size());
    const Part<TileImage> image = report.tile_image(tile, progress);
    if (!image->code || !image->data || !image->stack)
      throw_not_captured("archive.a",
                         fmt::format("the image of tile {} does not record its sizes", tile.value));
    set.series[0].values.push_back(*image->code);
    set.series[1].values.push_back(*image->data);
    set.series[2].values.push_back(*image->stack);
  }
  return set;
}

Table section_table(const TileImage& image) {
  using Section = TileImage::Section;
  std::vector<Section> sections = image.sections;
  std::ranges::stable_sort(sections, std::greater(), [](const Section& section) {
    return std::pair(section.address.has_value(), section.size);
  });
  return TableOf(std::move(sections))
      .add("Section", Unit::Text, &Section::name)
      .add("Size", Unit::Size, &Section::size)
      .add("Address", Unit::Address, &Section::address)
      .add("Loaded", Unit::Text, [](const Section& section) { return section.address.has_value(); })
      .table();
}

Table symbol_table(const TileImage& image) {
  using Symbol = TileImage::Symbol;
  if (image.symbols.empty())
    throw_not_captured(
        "archive.a", "this tile's image has no symbols",
        "Capture the report with the engine option debug.outputAllSymbols set to true.");
  return TableOf(image.symbols)
      .add("Symbol", Unit::Text, &Symbol::name)
      .add("Size", Unit::Size, &Symbol::size)
      .add("Address", Unit::Address, &Symbol::address)
      .add("Kind", Unit::Text,
           [](const Symbol& symbol) { return symbol.function ? "code" : "data"; })
      .table();
}

std::string image_sizes_text(const TileImage& image) {
  const auto text = [](std::optional<Bytes> size) {
    return display_text(to_cell(size), Unit::Size);
  };
  return fmt::format("{} bytes of code, {} of data and {} of stack", text(image.code),
                     text(image.data), text(image.stack));
}

}  // namespace tilescope
