#include "tilescope/present/sweep.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::cli {

Result sweep(const ManyRequest& request) {
  Sweep found = read_sweep(request.paths, request.progress);
  try {
    if (!request.options.samples_key.empty()) count_samples(found, request.options.samples_key);
  } catch (const std::invalid_argument& error) {
    // When nothing could be read, that is the cause.
    if (std::ranges::any_of(found.rows, [](const Sweep::Row& row) { return row.error.empty(); }))
      throw UsageError(printable(error.what()));
  }
  const auto shared = std::make_shared<const Sweep>(std::move(found));
  const Table table = sweep_table(shared);
  const std::string verdict = sweep_verdict(*shared);
  Result result{.rows = data_of(table),
                .heading = printable(verdict) + "\n\n" + to_text(table),
                .heading_only = true,
                .warnings = shared->warnings};
  result.fuller_rows_key = "reports";
  Json rows = to_json(table);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Parameters& all = shared->rows[index].parameters;
    Json& parameters = rows[index]["parameters"] = Json::object();
    for (const std::string& name : shared->differing) {
      if (const auto value = all.find(name); value != all.end())
        parameters[name] = parameter_json(value->second);
    }
  }
  const std::optional<std::size_t> fastest = shared->fastest();
  result.fields = {{"verdict", verdict},
                   {"fastest", fastest ? Json(shared->rows[*fastest].path) : Json()},
                   {"reports", rows},
                   {"synthetic", std::ranges::any_of(shared->rows, &Sweep::Row::synthetic)}};
  if (std::ranges::none_of(shared->rows, [](const Sweep::Row& row) {
        return row.fullest_tile_bytes || row.device_cycles;
      }))
    result.status = ExitStatus::Unreadable;
  return result;
}

}  // namespace tilescope::cli
