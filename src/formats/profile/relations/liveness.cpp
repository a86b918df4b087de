#include <algorithm>

#include "formats/profile/memory.hpp"
#include "formats/profile/plain_table.hpp"
#include "formats/profile/relations/checker.hpp"
#include "formats/profile/variables.hpp"

namespace tilescope::formats::profile {
namespace {

void check_curves(Reader& reader, const Liveness& liveness, const VariableTotals& totals,
                  const Tally& tally) {
  const auto compare = [&](std::optional<IpuId> ipu) {
    LiveBytes live(liveness.step_count());
    for (const VariableTotals::Entry& entry : totals.entries) {
      if (ipu.value_or(entry.ipu) == entry.ipu && !liveness.always_live(entry.eq_class))
        live.add(liveness.ranges(entry.eq_class), entry.size);
    }
    const std::vector<Bytes> computed = live.by_step();
    const std::vector<Bytes> stored = read_stored_curve(reader, ipu, liveness.step_count());
    const std::string subject = (ipu ? Scope(*ipu) : Scope()).name() + ", step";
    for (std::size_t step = 0; step < computed.size(); ++step)
      tally.expect_equal(stored[step], computed[step], subject, step);
  };
  compare(std::nullopt);
  for (IpuId ipu; ipu.value < reader.target().described_ipus(); ++ipu.value) compare(ipu);
}

void check_classes(Reader& reader, const Liveness& liveness, const Tally& tally) {
  for_each_row(reader, "vars_info", {"var_id", "bitset", "equivalence_class"}, {"var_id"},
               [&](const auto& row) {
                 const EqClassId id{row.index(2)};
                 const bool allocated = row.index(1) % 2 == 1;
                 tally.expect(allocated == liveness.has(id) && allocated == (id.value != 0),
                              "variable {}", row.index(0));
               });
}

void check_interference(Reader& reader, const Liveness& liveness, const Tally& tally) {
  std::vector<EqClassId> transient;
  for (Query row =
           reader.select("eq_classes", {"id", "is_always_live"}, "WHERE is_always_live = 0");
       row.next();)
    transient.push_back({row.index(0)});
  std::size_t done = 0;
  for (Query row =
           reader.select("equivalence_class_interference", {"class_id", "interference_class_ids"});
       row.next();) {
    const EqClassId id{row.index(0)};
    if (!liveness.has(id) || liveness.always_live(id)) continue;
    reader.progress().report("Checking interference", std::min(done++, transient.size()),
                             transient.size());
    Values listed = row.varints(1);
    std::ranges::sort(listed);
    for (const EqClassId other : transient) {
      tally.expect(std::ranges::binary_search(listed, std::int64_t{other.value}) ==
                       liveness.interfere(id, other),
                   "classes {} and {}", id.value, other.value);
    }
  }
}

void check_groups(Reader& reader, const VariableTotals& totals, const Tally& tally) {
  struct Sums {
    Bytes lowered = 0;
    Bytes device_rows = 0;
    Bytes tile_rows = 0;
  };
  std::unordered_map<std::uint32_t, Sums> unordered;
  for (const VariableTotals::Entry& entry : totals.entries)
    unordered[entry.eq_class.value].lowered += entry.size;
  for_each_row(reader, "var_bytes_by_eq_class", {"eq_class_id", "bytes", "tile"}, {},
               [&](const auto& row) {
                 const Bytes bytes = row.integer(1);
                 Sums& sums = unordered[row.index(0)];
                 (row.is_null(2) ? sums.device_rows : sums.tile_rows) += bytes;
               });
  const std::map<std::uint32_t, Sums> by_class(unordered.begin(), unordered.end());
  for (const auto& [id, sums] : by_class) {
    tally.expect_equal(sums.device_rows, sums.lowered, "device rows of class", id);
    tally.expect_equal(sums.tile_rows, sums.lowered, "tile rows of class", id);
  }
}

}  // namespace

void check_liveness(Reader& reader, Checker& checker) {
  const auto liveness = Part<Liveness>::from([&] { return read_liveness(reader); });
  const auto totals =
      Part<VariableTotals>::from([&] { return read_variable_pieces(reader).totals; });
  checker.check("liveness.curves",
                "Computed liveness is the stored curve, for the device and each IPU",
                [&](const Tally& tally) { check_curves(reader, *liveness, *totals, tally); });
  checker.check("liveness.classes",
                "Class 0 holds the unallocated variables, and every other class has a row",
                [&](const Tally& tally) { check_classes(reader, *liveness, tally); });
  checker.check("liveness.interference", "Classes interfere exactly when their ranges meet",
                [&](const Tally& tally) { check_interference(reader, *liveness, tally); });
  checker.check("liveness.groups", "Bytes grouped by unlowered variable are the same bytes",
                [&](const Tally& tally) { check_groups(reader, *totals, tally); });
}

}  // namespace tilescope::formats::profile
