#pragma once

#include "analysis/what_if/effects.hpp"
#include "tilescope/model/live_peak.hpp"

namespace tilescope {

/// The liveness of every tile, with changes to its variables.
class Replay {
 public:
  Replay(const Report& report, const Progress& progress);

  /// `effect` must outlive the replay.
  void apply(const Change& change, const effects::Effect& effect);
  /// Indexed by TileId. Call it after the last change, and before the others below. With `today`,
  /// the peaks without any change, it replays only the tiles whose peak may have moved in time.
  [[nodiscard]] std::vector<Bytes> peaks(std::span<const Bytes> today = {});
  /// Over all of its tiles.
  [[nodiscard]] Bytes size_after(EntryId entry) const { return sizes_after_[entry.value]; }
  /// For each entry, what it has on the tile at the tile's peak.
  [[nodiscard]] std::vector<Bytes> live_at_peak(TileId tile) const;

 private:
  struct Edit {
    std::span<const StepRange> lifetime;
    double scale = 1;
    bool spread = false;

    [[nodiscard]] Bytes size_after(Bytes size) const;
  };

  class Meter;

  /// How a change to an entry bears on a tile's peak.
  enum class Bearing : std::uint8_t { None, SameAtEveryStep, NeedsReplay };
  struct Shortcuts;

  [[nodiscard]] Bearing bearing_of(EntryId entry) const;
  void sum_sizes();
  /// Calls `visit(entry, size)` for the tile's part of each spread variable.
  template <typename Visit>
  void for_each_spread(TileId tile, Visit visit) const;
  /// The same, for all that the tile holds after the changes.
  template <typename Visit>
  void for_each_piece(TileId tile, Visit visit) const;

  const Progress& progress_;
  const Target& target_;
  const VariableTotals& totals_;
  const Liveness& liveness_;
  /// Each indexed by EntryId.
  std::vector<Edit> edits_;
  std::vector<Bytes> sizes_after_;
  /// Indexed by IpuId.
  std::vector<std::vector<EntryId>> spread_;
};

/// Each tile's live peak today. Made once for each report.
std::shared_ptr<const std::vector<Bytes>> live_peaks_of(const Report& report,
                                                        const Progress& progress);

}  // namespace tilescope
