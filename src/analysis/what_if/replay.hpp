#pragma once

#include <functional>
#include "analysis/what_if/effects.hpp"

namespace tilescope {

/// The liveness of every tile, with changes to its variables.
class Replay {
 public:
  Replay(const PoplarReport& report, const Progress& progress);

  /// `effect` must outlive the replay.
  void apply(const effects::Effect& effect);
  /// Indexed by TileId. Call it after the last change, and before the others below. With `today`,
  /// the peaks without any change, it replays only the IPUs that have changed.
  [[nodiscard]] std::vector<Bytes> peaks(std::span<const Bytes> today = {});
  /// Over all of its tiles.
  [[nodiscard]] Bytes size_after(EntryId entry) const { return sizes_after_[entry.value]; }
  /// By how much those of the tile's variables that `counts` picks have shrunk.
  [[nodiscard]] Bytes saved_on(TileId tile, const std::function<bool(EntryId)>& counts) const;
  /// For each entry, what it has on the tile at the tile's peak.
  [[nodiscard]] std::vector<Bytes> live_at_peak(TileId tile) const;

 private:
  struct Edit {
    std::span<const StepRange> lifetime;
    double scale = 1;
    bool spread = false;

    [[nodiscard]] Bytes size_after(Bytes size) const;
  };

  /// What a spread variable has on each tile of its IPU.
  struct Portion {
    EntryId entry;
    Bytes each = 0;
    /// The first `tiles_with_more` tiles have `grain` more.
    Bytes grain = 0;
    Bytes tiles_with_more = 0;

    [[nodiscard]] Bytes on(Bytes position) const {
      return each + (position < tiles_with_more ? grain : 0);
    }
  };

  class Meter;
  struct Script;

  [[nodiscard]] std::vector<Portion> portions_on(IpuId ipu) const;
  [[nodiscard]] Script write_script(const std::vector<bool>& replayed_ipus) const;
  void sum_sizes();
  /// Calls `visit(entry, size)` for all that the tile holds after the changes.
  template <typename Visit>
  void for_each_piece(TileId tile, Visit visit) const;

  const Progress& progress_;
  const Target& target_;
  const VariableTotals& totals_;
  const std::vector<TilePieces>& pieces_;
  const Liveness& liveness_;
  /// Each indexed by EntryId.
  std::vector<Edit> edits_;
  std::vector<Bytes> sizes_after_;
  /// Each indexed by IpuId.
  std::vector<std::vector<EntryId>> spread_;
  std::vector<bool> changed_ipus_;
};

/// Each tile's live peak today. Made once for each report.
std::shared_ptr<const std::vector<Bytes>> live_peaks_of(const PoplarReport& report,
                                                        const Progress& progress);

}  // namespace tilescope
