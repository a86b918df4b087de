#pragma once

#include "analysis/trace/sync_record.hpp"

namespace tilescope::accounting {

/// Charges what tiles waited for the last tile of their IPU to the steps that made that tile late.
///
/// It follows the critical path back from the sync: along the last tile's steps, and at an earlier
/// sync across to the tile that was last there. A waiting tile goes with it as far as the last sync
/// of the path that the tile was in itself. Its wait is shared among those steps by how much longer
/// each took on the path than on that tile, and no step gets more than that.
class SlowerTiles {
 public:
  SlowerTiles(const Timeline& timeline, SyncRecords& records, Charges& charges);

  /// `waits` has a value for each tile of the IPU. Returns how much of their sum it charged.
  double charge(IpuId ipu, std::size_t sync_entry, std::span<const double> waits);

 private:
  struct PathStep {
    std::size_t entry = 0;
    double cycles = 0;
    /// A sync that ends the path for the tiles that were in it.
    bool is_meeting = false;
  };

  void trace_path(IpuId ipu, std::size_t sync_entry, std::span<const double> waits);
  /// The step's cycles by tile. Valid until the next call.
  std::span<const double> cycles_of(IpuId ipu, std::size_t position);

  const Timeline& timeline_;
  const Trace& trace_;
  SyncRecords& records_;
  Charges& charges_;
  /// Latest first.
  std::vector<PathStep> path_;
  /// For each tile: 1 while the path is since it last met it, and then 0.
  std::vector<double> weights_;
  std::vector<double> total_excess_;
  /// The first few steps of the path, which are needed twice, and then one for any other.
  std::vector<std::vector<double>> expanded_;
  std::size_t expanded_count_ = 0;
};

}  // namespace tilescope::accounting
