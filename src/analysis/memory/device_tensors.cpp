#include "analysis/memory/device_tensors.hpp"

#include <algorithm>
#include <utility>

#include "analysis/liveness/liveness.hpp"

namespace tilescope {
namespace {

/// Returns each entry's position in `tensors`. Two tensors of one name are told apart by the
/// contexts that made them.
std::vector<std::size_t> gather_tensors(const PoplarReport& report,
                                        std::vector<DeviceTensor>& tensors,
                                        const Progress& progress) {
  const VariableTotals& totals = *report.variable_totals(progress);
  const VariableContexts* contexts = report.variable_contexts(progress).get();
  const Liveness* liveness = report.liveness(progress).get();
  const Part<Categories>& categories = report.categories(progress);
  std::map<std::tuple<StringId, CategoryId, ContextId>, std::size_t> known;
  std::vector<Bytes> largest_parts;
  std::vector<std::size_t> positions;
  positions.reserve(totals.entries.size());
  for (const VariableTotals::Entry& entry : totals.entries) {
    const bool has_context =
        contexts != nullptr && entry.unlowered && contexts->contains(*entry.unlowered);
    const ContextId context = has_context ? contexts->at(*entry.unlowered).front() : ContextId();
    const auto [found, added] =
        known.try_emplace({entry.name, entry.category, context}, tensors.size());
    if (added) {
      tensors.push_back({std::string(totals.names[entry.name]),
                         category_name(categories, entry.category), entry.unlowered});
      largest_parts.push_back(-1);
    }
    DeviceTensor& tensor = tensors[found->second];
    tensor.bytes += entry.size;
    if (entry.size > largest_parts[found->second]) {
      largest_parts[found->second] = entry.size;
      tensor.eq_class = entry.eq_class;
    }
    if (liveness != nullptr)
      tensor.always_live =
          tensor.always_live.value_or(true) && liveness->always_live(entry.eq_class);
    positions.push_back(found->second);
  }
  return positions;
}

}  // namespace

std::vector<DeviceTensor> device_tensors(const PoplarReport& report, const Progress& progress) {
  const std::vector<TilePieces>& pieces = report.variable_pieces(progress)->by_tile;
  std::vector<DeviceTensor> tensors;
  const std::vector<std::size_t> positions = gather_tensors(report, tensors, progress);
  std::vector<std::optional<Bytes>> on_tile(tensors.size());
  std::vector<std::size_t> present;
  for (TileId tile; tile.value < pieces.size(); ++tile.value) {
    progress.report("Summing tensors", tile.value, pieces.size());
    pieces[tile.value].for_each([&](EntryId entry, Bytes size) {
      const std::size_t position = positions[entry.value];
      if (!on_tile[position]) present.push_back(position);
      on_tile[position] = on_tile[position].value_or(0) + size;
    });
    for (const std::size_t position : present) {
      DeviceTensor& tensor = tensors[position];
      const Bytes bytes = std::exchange(on_tile[position], std::nullopt).value_or(0);
      if (tensor.tiles++ > 0 && bytes <= tensor.largest_tile_bytes) continue;
      tensor.largest_tile_bytes = bytes;
      tensor.largest_tile = tile;
    }
    present.clear();
  }
  std::ranges::stable_sort(tensors, std::greater(), &DeviceTensor::bytes);
  return tensors;
}

}  // namespace tilescope
