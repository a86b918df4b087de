#include <fmt/core.h>

#include <algorithm>

#include "analysis/comparison/listings.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

std::vector<Difference::Row> causes_in(std::initializer_list<Section> sections,
                                       const Subject& before, const Subject& after,
                                       const Progress& progress) {
  constexpr std::size_t most_causes = 5;
  for (const Section section : sections) {
    const auto difference =
        Part<Difference>::from([&] { return compare(section, before, after, progress); });
    if (!difference) continue;
    std::vector<Difference::Row> causes;
    for (const Difference::Row& row : difference->rows) {
      if (row.delta() > 0 && row.item().name != host_wait_item && causes.size() < most_causes)
        causes.push_back(row);
    }
    return causes;
  }
  return {};
}

}  // namespace

Check check_against(const Subject& report, const Subject& baseline, double tolerance,
                    const Progress& progress) {
  const Totals before = baseline.totals(true, progress);
  const Totals after = report.totals(before.cycles.has_value(), progress);
  Check check;
  std::optional<std::vector<Difference::Row>> grown;
  const auto memory_causes = [&] {
    if (!grown)
      grown = causes_in({Section::FullestTile, Section::Variables}, baseline, report, progress);
    return *grown;
  };
  if (before.fits() == true && after.fits() == false) {
    check.regressions.push_back(
        {"fit",
         fmt::format("The program no longer fits: tile {} needs {} of {} bytes.",
                     after.worst_tile.value, format_count(*after.worst_tile_bytes),
                     format_count(*after.bytes_per_tile)),
         *before.worst_tile_bytes, *after.worst_tile_bytes, memory_causes()});
  }
  const auto measure = [&](const char* what, const char* name, const char* unit,
                           std::optional<std::int64_t> Totals::*member,
                           const std::function<std::vector<Difference::Row>()>& causes) {
    if (before.*member && !(after.*member))
      check.warnings.push_back(
          fmt::format("{} is not checked: the baseline has it, and the report does not.", name));
    if (!(before.*member) || !(after.*member)) return;
    const auto [old, now] = std::pair(*(before.*member), *(after.*member));
    const bool grew = static_cast<double>(now - old) > tolerance * static_cast<double>(old);
    const std::string text = fmt::format(
        "{} went from {} to {} {} ({:+.2f}%), {} the tolerance of {:g}%.", name, format_count(old),
        format_count(now), unit,
        100 * static_cast<double>(now - old) / static_cast<double>(std::max<std::int64_t>(old, 1)),
        grew ? "past" : "within", tolerance * 100);
    if (grew) {
      check.regressions.push_back({what, text, old, now, causes()});
    } else {
      check.passed.push_back(text);
    }
  };
  measure("worst_tile", "The fullest tile", "bytes", &Totals::worst_tile_bytes, memory_causes);
  measure("device_cycles", "Device time", "cycles", &Totals::device_cycles, [&] {
    return causes_in({Section::Steps, Section::Layers}, baseline, report, progress);
  });
  if (check.regressions.empty() && check.passed.empty())
    throw std::runtime_error(
        "The report and the baseline have neither memory nor cycles in common, so nothing was "
        "checked." +
        (after.gaps.empty() ? "" : " " + after.gaps.front()));
  if (!check.warnings.empty())
    check.warnings.insert(check.warnings.end(), after.gaps.begin(), after.gaps.end());
  std::ranges::move(caveats(before, after), std::back_inserter(check.warnings));
  return check;
}

}  // namespace tilescope
