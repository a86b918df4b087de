#include <fmt/core.h>

#include <algorithm>

#include "tilescope/analysis/comparison.hpp"
#include "tilescope/core/table_of.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {

std::string_view title_of(Section section) {
  constexpr std::array<std::string_view, section_count> titles{"Variables on the fullest tile",
                                                               "Variables",
                                                               "Programs",
                                                               "Operations",
                                                               "Source lines",
                                                               "Steps",
                                                               "Layers"};
  return titles.at(static_cast<std::size_t>(section));
}

std::string_view to_string(Difference::Status status) {
  constexpr std::array<std::string_view, 3> names{"matched", "added", "removed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string delta_text(std::int64_t delta, bool cycles) {
  return (delta > 0 ? "+" : "") + format_count(delta, cycles ? "cycle" : "byte");
}

std::string Difference::summary() const {
  const std::string total =
      fmt::format("The rows sum to {}{}.", delta_text(delta, counts_cycles(section)),
                  section == Section::Steps ? " per run" : "");
  if (!counts)
    return total +
           " A baseline keeps only its largest items, with # for the numbers in names, so one that "
           "is added may have grown from a small one.";
  return fmt::format("{} matched, {} added, {} removed. {}", format_count(counts->matched),
                     format_count(counts->added), format_count(counts->removed), total);
}

Table difference_table(const std::shared_ptr<const Difference>& difference, bool changed_only) {
  using Row = Difference::Row;

  const std::vector<Row>& rows = difference->rows;
  Table table{changed_only ? static_cast<std::size_t>(std::ranges::count_if(rows, &Row::changed))
                           : rows.size(),
              {}};
  const auto add = [&](const char* title, Unit unit, const std::function<Cell(const Row&)>& get) {
    table.columns.push_back(
        {title, unit, [difference, get](std::size_t row) { return get(difference->rows[row]); }});
  };
  const bool cycles = counts_cycles(difference->section);
  add(cycles ? "Change (cycles)" : "Change", cycles ? Unit::CountDifference : Unit::SizeDifference,
      &Row::delta);
  add("A", cycles ? Unit::Count : Unit::Size,
      [](const Row& row) { return row.a ? Cell(row.a->value) : Cell(); });
  add("B", cycles ? Unit::Count : Unit::Size,
      [](const Row& row) { return row.b ? Cell(row.b->value) : Cell(); });
  add("Status", Unit::Text, [](const Row& row) { return std::string(to_string(row.status())); });
  add("Kind", Unit::Text, [](const Row& row) { return row.item().kind; });
  add("Name", Unit::Text, [](const Row& row) { return row.item().name; });
  if (std::ranges::any_of(
          rows, [](const Row& row) { return row.a && row.b && row.a->name != row.b->name; }))
    add("Name in A, if another", Unit::Text, [](const Row& row) {
      return row.a && row.b && row.a->name != row.b->name ? row.a->name : "";
    });
  return table;
}

std::vector<ChangedOption> changed_options(const Totals& a, const Totals& b) {
  // A report without a profile has no options to compare.
  if (!a.bytes_per_tile || !b.bytes_per_tile) return {};
  const bool without_defaults = a.changed_options_only || b.changed_options_only;
  std::map<std::string, ChangedOption> options;
  for (const Totals* side : {&a, &b}) {
    for (const auto& [name, value] : side->options) {
      if (without_defaults && side->default_options.contains(name)) continue;
      ChangedOption& option = options.try_emplace(name, ChangedOption{name, {}, {}}).first->second;
      if (side == &a) option.a = value;
      if (side == &b) option.b = value;
    }
  }
  std::vector<ChangedOption> changed;
  for (const auto& [name, option] : options) {
    if (option.a != option.b) changed.push_back(option);
  }
  return changed;
}

Table totals_table(const Totals& a, const Totals& b) {
  struct Row {
    std::string name;
    Cell a, b, delta, share;
  };
  std::vector<Row> rows;
  for (const ChangedOption& option : changed_options(a, b))
    rows.push_back({"Option " + option.name,
                    option.a.value_or("(default)"),
                    option.b.value_or("(default)"),
                    {},
                    {}});
  const auto add_pair = [&](const char* name, const std::function<Cell(const Totals&)>& get) {
    if (get(a) != Cell() || get(b) != Cell()) rows.push_back({name, get(a), get(b), {}, {}});
  };
  const auto add_figures = [&](const std::string& name, std::optional<std::int64_t> of_a,
                               std::optional<std::int64_t> of_b) {
    if (!of_a && !of_b) return;
    Row& row = rows.emplace_back(Row{name, to_cell(of_a), to_cell(of_b), {}, {}});
    if (!of_a || !of_b) return;
    const std::int64_t delta = *of_b - *of_a;
    row.delta = delta;
    if (*of_a > 0)
      row.share = fmt::format("{}{:.2f}%", delta > 0 ? "+" : "",
                              100 * static_cast<double>(delta) / static_cast<double>(*of_a));
  };
  const auto add = [&](const char* name, std::optional<std::int64_t> Totals::*member) {
    add_figures(name, a.*member, b.*member);
  };
  add_pair("Fits", [](const Totals& side) { return side.fits() ? Cell(*side.fits()) : Cell(); });
  add("Fullest tile, bytes with gaps", &Totals::worst_tile_bytes);
  add_pair("The fullest tile", [](const Totals& side) {
    return side.worst_tile_bytes ? Cell("tile " + std::to_string(side.worst_tile.value)) : Cell();
  });
  add("All tiles, bytes with gaps", &Totals::total_bytes);
  // With cycles on one side only, that side is paired with itself for its figures.
  for (const RunPair& pair : pair_runs(a.cycles ? a : b, b.cycles ? b : a)) {
    const auto add_cycles = [&](const char* name, Cycles RunPair::Side::*member) {
      add_figures(name + (pair.name.empty() ? "" : " of " + pair.name),
                  a.cycles ? std::optional(pair.a.*member) : std::nullopt,
                  b.cycles ? std::optional(pair.b.*member) : std::nullopt);
    };
    add_cycles("Device cycles per run", &RunPair::Side::device_cycles);
    if (pair.name.empty()) add_cycles("Wall cycles per run", &RunPair::Side::cycles);
  }
  add_pair("Runs", [](const Totals& side) { return to_cell(side.runs); });
  add_pair("Target",
           [](const Totals& side) { return side.target.empty() ? Cell() : Cell(side.target); });
  add_pair("IPUs", [](const Totals& side) { return to_cell(side.ipus); });
  add_pair("Tiles", [](const Totals& side) { return to_cell(side.tiles); });
  add_pair("Bytes per tile", [](const Totals& side) { return to_cell(side.bytes_per_tile); });
  return TableOf(std::move(rows))
      .add("Figure", Unit::Text, &Row::name)
      .add("A", Unit::Count, &Row::a)
      .add("B", Unit::Count, &Row::b)
      .add("Change", Unit::CountDifference, &Row::delta)
      .add("Relative", Unit::Count, &Row::share)
      .table();
}

std::vector<std::string> caveats(const Totals& a, const Totals& b) {
  std::vector<std::string> found;
  if (!a.target.empty() && !b.target.empty() && a.target != b.target)
    found.push_back(fmt::format(
        "The targets differ ({} and {}), so a byte or a cycle is not worth the same on both.",
        a.target, b.target));
  if (a.tiles && b.tiles && a.tiles != b.tiles)
    found.push_back(fmt::format(
        "A has {} and B has {}. Totals are compared, and tiles only as far as both have them.",
        format_count(*a.tiles, "tile"), format_count(*b.tiles)));
  if (a.runs && b.runs && a.runs != b.runs)
    found.push_back(fmt::format("A has {} and B has {}. Cycles are compared per run.",
                                format_count(*a.runs, "run"), *b.runs));
  const std::size_t groups = std::max(a.run_groups.size(), b.run_groups.size());
  if (a.cycles && b.cycles && groups > 1) {
    if (a.run_groups.empty() || b.run_groups.empty()) {
      found.emplace_back(
          "The runs execute different programs, which the baseline does not tell apart. So the "
          "mean of all runs is compared. Make the baseline again to compare like with like.");
    } else {
      found.push_back(fmt::format(
          "The runs execute different programs. Cycles and steps are those of the runs that "
          "compute most. {} of the {} other groups of runs are matched, and compared apart.",
          pair_runs(a, b).size() - 1, groups - 1));
    }
  }
  for (const auto& [name, side] : {std::pair('A', &a), {'B', &b}}) {
    const Totals& other = side == &a ? b : a;
    if (!side->worst_tile_bytes && other.worst_tile_bytes)
      found.push_back(fmt::format("Memory is not compared: {} has none.", name));
    if (side->worst_tile_bytes && side->bytes_by_tile.empty())
      found.push_back(fmt::format(
          "Tiles are not compared one by one: {} is a baseline of too many to keep.", name));
    if (side->cycles || !other.cycles) continue;
    const bool damaged =
        side->time_absence && side->time_absence->kind == Absence::Kind::Unreadable;
    found.push_back(damaged ? "Cycles are not compared. " + side->time_absence->message()
                            : fmt::format("Cycles are not compared: {} has no run.", name));
  }
  return found;
}

}  // namespace tilescope
