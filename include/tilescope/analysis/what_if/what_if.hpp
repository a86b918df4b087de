#pragma once

#include "tilescope/report/report.hpp"

namespace tilescope {

struct SeriesSet;

struct Change {
  /// Spread deals a variable out over all the tiles of the IPUs that it is on.
  enum class Action : std::uint8_t { Halve, Remove, Spread };

  Action action = Action::Halve;
  /// A variable's name without the number of its piece, in which * and ? stand for anything.
  std::string pattern;
  /// The pattern is a regular expression (RE2) that is found anywhere in the name.
  bool is_regex = false;

  bool operator==(const Change&) const = default;
};

/// "halve", "remove" or "spread".
std::string_view to_string(Change::Action action);

/// Each tile's live peak, with liveness replayed after some changes. A live peak is a lower bound
/// on what the tile needs, since the allocator adds gaps.
struct WhatIf {
  enum class Verdict : std::uint8_t { CannotFit, MayFit, LikelyFits };

  struct Tile {
    Bytes peak_before = 0;
    Bytes peak_after = 0;
    /// Today's total including gaps, less today's live peak.
    Bytes gaps = 0;
  };
  struct Changed {
    std::string name;
    /// Over all tiles.
    Bytes before = 0;
    Bytes after = 0;
  };

  Bytes limit = 0;
  std::vector<Tile> tiles;
  TileId worst_before;
  TileId worst_after;
  /// Largest first.
  std::vector<Changed> variables;
  /// Those whose live peak is over the limit, and those that would be with today's gaps.
  std::int64_t tiles_over = 0;
  std::int64_t tiles_over_with_gaps = 0;

  [[nodiscard]] Verdict verdict() const;
  /// "Cannot fit", "May fit" or "Likely to fit".
  [[nodiscard]] std::string verdict_text() const;
  [[nodiscard]] std::string explanation() const;
  [[nodiscard]] SeriesSet series() const;
};

/// Throws std::invalid_argument for a pattern that is bad or matches no variable.
WhatIf what_if(const Report& report, const std::vector<Change>& changes,
               const Progress& progress = {});

}  // namespace tilescope
