#include <fmt/core.h>

#include "cli/commands.hpp"
#include "tilescope/analysis/attribution/sources.hpp"
#include "tilescope/analysis/memory/address_space.hpp"
#include "tilescope/analysis/memory/fit.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/present/memory_tables.hpp"

namespace tilescope::cli {
namespace {

VariableSources sources_for(const Request& request, Result& result) {
  if (request.options.no_source) return {};
  VariableSources sources(request.report, request.progress);
  if (const Absence* absence = sources.absence()) result.warnings.push_back(absence->message());
  return sources;
}

Result tensors_of_device(const Request& request) {
  const auto tensors = std::make_shared<const std::vector<DeviceTensor>>(
      device_tensors(request.report, request.progress));
  Result result{.fields = {{"tile", nullptr}},
                .rows_key = "variables",
                .heading = fmt::format("The whole device: {}, largest first.\n",
                                       format_count(std::ssize(*tensors), "tensor"))};
  result.rows = data_of(device_tensor_table(tensors, sources_for(request, result)));
  return result;
}

}  // namespace

Result memory(const Request& request) {
  const Part<TileMemory>& memory = request.report.tile_memory(request.progress);
  memory.require();
  const Fit fit = check_fit(*request.report.target(), *memory);
  Result result{.rows_key = "tiles",
                .rows = data_of(tile_memory_table(memory)),
                .rank_key = "total_including_gaps"};
  result.fields = {{"fits", fit.fits()},
                   {"bytes_per_tile", fit.limit},
                   {"fullest_tile", fit.fullest.front().value},
                   {"tiles_over_limit", fit.tiles_over},
                   {"total", fit.total},
                   {"total_including_gaps", fit.total_including_gaps},
                   {"always_live", or_null(fit.always_live)}};
  result.heading = fmt::format("{}. {}\n{}\n", fit.verdict(), fit.explanation(), fit.totals());
  for (const Column& column : result.rows.columns) {
    if (column.cell(0) == Cell())
      result.warnings.push_back(
          fmt::format("This profile does not record {} for each tile.", column.key));
  }
  return result;
}

Result variables(const Request& request) {
  if (!request.options.tile) return tensors_of_device(request);
  const auto shared = std::make_shared<const AddressSpace>(
      address_list(request.report, {request.scope().index()}, request.progress));
  const AddressSpace& space = *shared;
  Result result{.rows_key = "variables", .rank_key = "bytes"};
  const VariableSources sources = sources_for(request, result);
  if (!space.liveness.absence().cause.empty())
    result.warnings.push_back(space.liveness.absence().message());
  if (!space.categories) result.warnings.push_back(space.categories.absence().message());
  result.fields = {{"tile", space.tile.value}};
  result.heading =
      fmt::format("Tile {}: {}, {} bytes in use, {} including gaps.\n", space.tile.value,
                  format_count(std::ssize(space.entries), "variable"), format_count(space.occupied),
                  format_count(space.highest));
  std::vector<std::string> too_wide;
  if (request.format == Format::Text) too_wide = {"operation", "stage", "assigned_ipu"};
  result.rows = data_of(tile_variable_table(shared, 0, sources), too_wide);
  return result;
}

}  // namespace tilescope::cli
