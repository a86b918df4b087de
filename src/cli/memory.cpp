#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/source_columns.hpp"
#include "tilescope/analysis/address_space.hpp"
#include "tilescope/analysis/fit.hpp"
#include "tilescope/analysis/sources.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::cli {

Result memory(const Request& request) {
  const TileMemory& memory = *request.report.tile_memory(request.progress);
  const Fit fit = check_fit(*request.report.target(), memory);
  Result result{.rows_key = "tiles", .rank_column = 2};
  result.fields = {{"fits", fit.fits()},
                   {"bytes_per_tile", fit.limit},
                   {"fullest_tile", fit.fullest.front().value},
                   {"tiles_over_limit", fit.tiles_over},
                   {"total", fit.total},
                   {"total_including_gaps", fit.total_including_gaps},
                   {"always_live", or_null(fit.always_live)}};
  result.heading = fmt::format("{}. {}\n{}\n", fit.verdict(), fit.explanation(), fit.totals());
  result.rows = {
      memory.total.size(),
      {{"tile", Unit::Id, [](std::size_t tile) { return Cell(static_cast<std::int64_t>(tile)); }}}};
  const auto add = [&](const char* key, const BytesByTile& values) {
    if (values.empty())
      result.warnings.push_back(fmt::format("This profile does not record {} for each tile.", key));
    result.rows.columns.push_back({key, Unit::Size, [&values](std::size_t tile) {
                                     return values.empty() ? Cell() : Cell(values[tile]);
                                   }});
  };
  add("total", memory.total);
  add("total_including_gaps", memory.total_including_gaps);
  add("always_live", memory.always_live);
  add("not_always_live_peak", memory.not_always_live_peak);
  return result;
}

Result variables(const Request& request) {
  using Entry = AddressSpace::Entry;
  const AddressSpace space =
      address_list(request.report, {request.scope().index()}, request.progress);
  Result result{.rows_key = "variables", .rank_column = 2};
  VariableSources sources;
  if (!request.options.no_source) {
    sources = VariableSources(request.report, request.progress);
    if (const Absence* absence = sources.absence()) result.warnings.push_back(absence->message());
  }
  if (!space.liveness.absence().cause.empty())
    result.warnings.push_back(space.liveness.absence().message());
  if (!space.categories) result.warnings.push_back(space.categories.absence().message());
  result.fields = {{"tile", space.tile.value}};
  result.heading =
      fmt::format("Tile {}: {}, {} bytes in use, {} including gaps.\n", space.tile.value,
                  format_count(std::ssize(space.entries), "variable"), format_count(space.occupied),
                  format_count(space.highest));
  TableOf table(space.entries);
  table.add("name", Unit::Text, [](const Entry& entry) { return entry.variable.name; })
      .add("offset", Unit::Count, [](const Entry& entry) { return entry.variable.offset; })
      .add("bytes", Unit::Size, [](const Entry& entry) { return entry.variable.size; })
      .add("alignment", Unit::Count, [](const Entry& entry) { return entry.variable.alignment; })
      .add("category", Unit::Text, &Entry::category)
      .add("always_live", Unit::Text, &Entry::always_live);
  add_source_columns(
      table, [sources](const Entry& entry) { return sources.line(entry.variable.unlowered); });
  table.add("role", Unit::Text, [sources](const Entry& entry) {
    const std::optional<TensorRole> role =
        sources.role(entry.variable.unlowered, entry.category, entry.always_live);
    return role ? std::optional(to_string(*role)) : std::nullopt;
  });
  // A terminal has no room for the rest.
  if (request.format != Format::Text) {
    const auto origin = [sources](const Entry& entry) {
      return sources.origin(entry.variable.unlowered);
    };
    table.add("operation", Unit::Text, [origin](const Entry& entry) {
      const std::optional<Origin> found = origin(entry);
      return found ? std::optional(found->operation_name) : std::nullopt;
    });
    add_placement_columns(
        table, [origin](const Entry& entry) { return origin(entry).value_or(Origin()).placement; });
  }
  result.rows = table.table();
  return result;
}

}  // namespace tilescope::cli
