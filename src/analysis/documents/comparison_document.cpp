#include <algorithm>

#include "tilescope/analysis/document.hpp"

namespace tilescope {

const Difference* Comparison::find(Section section) const {
  const auto found = std::ranges::find(differences, section, &Difference::section);
  return found == differences.end() ? nullptr : found->get();
}

Comparison compare_all(const Subject& a, const Subject& b, const Progress& progress) {
  Comparison comparison{a.totals(true, progress), b.totals(true, progress), {}, {}};
  for (const Totals* side : {&comparison.a, &comparison.b}) {
    if (!side->worst_tile_bytes && !side->cycles)
      throw std::runtime_error(side->gaps.empty() ? side->title + " has neither memory nor cycles."
                                                  : side->gaps.front());
  }
  comparison.caveats = caveats(comparison.a, comparison.b);
  for (std::size_t index = 0; index < section_count; ++index) {
    const auto section = static_cast<Section>(index);
    std::vector<Listing> sides;
    std::optional<Absence> absence;
    for (const Subject* side : {&a, &b}) {
      try {
        sides.push_back(side->listing_against(side == &a ? b : a, section, progress));
      } catch (const Unavailable& error) {
        absence = error.absence();
      }
    }
    if (!absence)
      comparison.differences.push_back(std::make_shared<const Difference>(
          compare(section, std::move(sides[0]), std::move(sides[1]), progress)));
    // No baseline has source lines.
    const bool expected =
        section == Section::Lines && (a.report() == nullptr || b.report() == nullptr);
    if (sides.size() == 1 && !expected)
      comparison.caveats.push_back(std::string(title_of(section)) + " are not compared. " +
                                   absence->message());
  }
  return comparison;
}

Document comparison_document(const Comparison& comparison, std::size_t most_rows) {
  constexpr std::size_t most_bars = 12;
  const auto name = [](const Totals& side) {
    return side.title + (side.synthetic ? " (synthetic)" : "");
  };
  Document document{"From A, " + name(comparison.a) + ", to B, " + name(comparison.b), {}};
  auto& blocks = document.blocks;
  blocks.emplace_back(Document::Rows{totals_table(comparison.a, comparison.b)});
  for (const std::string& caveat : comparison.caveats)
    blocks.emplace_back(Document::Paragraph{caveat});
  if (const auto memory =
          Part<SeriesSet>::from([&] { return memory_of_both(comparison.a, comparison.b); }))
    blocks.emplace_back(Document::Chart{"Tile", *memory});
  for (const auto& difference : comparison.differences) {
    blocks.emplace_back(Document::Heading{std::string(title_of(difference->section))});
    const Table table = difference_table(difference, true);
    blocks.emplace_back(
        Document::Paragraph{(table.row_count == 0 ? "No change. " : "") + difference->summary()});
    if (table.row_count == 0) continue;
    Document::Bars bars{{}, true};
    for (const Difference::Row& row :
         std::span(difference->rows).first(std::min(table.row_count, most_bars)))
      bars.bars.push_back({row.item().name, row.delta(),
                           delta_text(row.delta(), counts_cycles(difference->section))});
    blocks.emplace_back(std::move(bars));
    blocks.emplace_back(Document::Rows{table, most_rows});
  }
  return document;
}

}  // namespace tilescope
