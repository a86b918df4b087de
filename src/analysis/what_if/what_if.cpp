#include "tilescope/analysis/what_if/what_if.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <bitset>
#include <mutex>
#include <set>

#include "tilescope/model/live_peak.hpp"

namespace tilescope {
namespace {

/// All that is done to the variables of one name.
struct Effect {
  StringId name;
  unsigned halvings = 0;
  bool removed = false;
  bool spread = false;

  [[nodiscard]] Bytes size_after(Bytes size) const {
    for (unsigned i = 0; i < halvings; ++i) size = (size + 1) / 2;
    return removed ? 0 : size;
  }
};
/// By NameId.
using Effects = std::unordered_map<std::uint32_t, Effect>;

std::string regex_of(const Change& change) {
  if (change.is_regex) return change.pattern;
  // The tables show a piece as "name#12".
  std::string_view pattern = change.pattern;
  if (const std::size_t last = pattern.find_last_not_of("0123456789");
      last != std::string_view::npos && pattern[last] == '#')
    pattern = pattern.substr(0, last);
  std::string regex = "^";
  for (const char c : pattern) {
    if (c == '*' || c == '?') {
      regex += c == '*' ? ".*" : ".";
    } else {
      regex += RE2::QuoteMeta(std::string(1, c));
    }
  }
  return regex + '$';
}

std::vector<NameId> names_matching(const VariableNames& names, const Change& change) {
  RE2::Options options(RE2::Quiet);
  options.set_dot_nl(true);
  options.set_encoding(change.is_regex ? RE2::Options::EncodingUTF8 : RE2::Options::EncodingLatin1);
  const RE2 regex(regex_of(change), options);
  if (!regex.ok())
    throw std::invalid_argument("The regular expression is not valid: " + regex.error());
  std::vector<NameId> exact;
  std::vector<NameId> found;
  for (const auto& [id, string] : names.by_id) {
    const std::string_view name = names.strings[string];
    if (!change.is_regex && name == change.pattern) exact.push_back({id});
    if (RE2::PartialMatch({name.data(), name.size()}, regex)) found.push_back({id});
  }
  if (exact.empty() && found.empty())
    throw std::invalid_argument("No variable is named " + change.pattern +
                                ". In a name, * stands for anything.");
  return exact.empty() ? found : exact;
}

Effects effects_of(const VariableNames& names, const std::vector<Change>& changes) {
  Effects effects;
  for (const Change& change : changes) {
    for (const NameId id : names_matching(names, change)) {
      Effect& effect =
          effects.try_emplace(id.value, Effect{names.by_id.at(id.value)}).first->second;
      effect.halvings += change.action == Change::Action::Halve ? 1 : 0;
      effect.removed = effect.removed || change.action == Change::Action::Remove;
      effect.spread = effect.spread || change.action == Change::Action::Spread;
    }
  }
  return effects;
}

/// A variable that is dealt out over an IPU, in whole multiples of its alignment.
struct SpreadVariable {
  Bytes total = 0;
  Bytes grain = 1;

  [[nodiscard]] Bytes on(Bytes tile, Bytes tiles) const {
    const Bytes grains = (total + grain - 1) / grain;
    return grain * ((grains / tiles) + (tile < grains % tiles ? 1 : 0));
  }
};
using SpreadByName = std::map<std::pair<NameId, EqClassId>, SpreadVariable>;

class Replay {
 public:
  Replay(const Report& report, const std::vector<Change>& changes, const Progress& progress)
      : report_(report),
        progress_(progress),
        target_(*report.target()),
        names_(*report.variable_names(progress)),
        liveness_(*report.liveness(progress)),
        effects_(effects_of(names_, changes)),
        spread_(target_.described_ipus()) {
    for (const auto& [id, effect] : effects_) maybe_affected_[id % maybe_affected_.size()] = true;
  }

  WhatIf run() {
    WhatIf result{.limit = target_.bytes_per_tile,
                  .tiles = std::vector<WhatIf::Tile>(target_.described_tiles)};
    const BytesByTile& needed = report_.tile_memory(progress_)->total_including_gaps;
    std::vector<NameId> spread;
    for (const auto& [id, effect] : effects_) {
      if (effect.spread && !effect.removed) spread.push_back({id});
    }
    if (!spread.empty())
      pass(&spread, [&](TileId tile, std::span<const Piece> pieces) { gather(tile, pieces); });
    pass(nullptr, [&](TileId tile, std::span<const Piece> pieces) {
      result.tiles[tile.value] = replay(tile, pieces);
    });
    for (TileId tile; tile.value < result.tiles.size(); ++tile.value) {
      WhatIf::Tile& figures = result.tiles[tile.value];
      if (!visited_.contains(tile)) figures = replay(tile, {});
      figures.gaps = std::max<Bytes>(0, needed.at(tile.value) - figures.peak_before);
      if (figures.peak_before > result.tiles[result.worst_before.value].peak_before)
        result.worst_before = tile;
      if (figures.peak_after > result.tiles[result.worst_after.value].peak_after)
        result.worst_after = tile;
      result.tiles_over += figures.peak_after > result.limit ? 1 : 0;
      result.tiles_over_with_gaps += figures.peak_after + figures.gaps > result.limit ? 1 : 0;
    }
    for (const auto& [name, sizes] : sizes_)
      result.variables.push_back({std::string(names_.strings[name]), sizes.first, sizes.second});
    std::ranges::stable_sort(result.variables, std::greater(), &WhatIf::Changed::before);
    return result;
  }

 private:
  void pass(const std::vector<NameId>* only, const TileVisitor& visit) {
    visited_.clear();
    report_.visit_tiles(
        only,
        [&](TileId tile, std::span<const Piece> pieces) {
          visit(tile, pieces);
          const std::scoped_lock lock(mutex_);
          visited_.insert(tile);
        },
        [&] {
          sizes_.clear();
          if (only != nullptr) spread_.assign(spread_.size(), {});
        },
        progress_);
  }

  void gather(TileId tile, std::span<const Piece> pieces) {
    const std::scoped_lock lock(mutex_);
    for (const Piece& piece : pieces) {
      SpreadVariable& spread = spread_[target_.ipu_of(tile).value][{piece.name, piece.eq_class}];
      spread = {spread.total + effects_.at(piece.name.value).size_after(piece.size),
                std::max(spread.grain, piece.alignment)};
    }
  }

  WhatIf::Tile replay(TileId tile, std::span<const Piece> pieces) {
    std::unique_lock lock(mutex_);
    if (spare_.empty()) spare_.emplace_back(liveness_);
    LivePeak peak = std::move(spare_.back());
    spare_.pop_back();
    lock.unlock();
    for (const Piece& piece : pieces) peak.add(piece.eq_class, piece.size);
    WhatIf::Tile figures{.peak_before = peak.measure(false)};
    std::vector<std::pair<const Effect*, Bytes>> changed;
    for (const Piece& piece : pieces) {
      if (!maybe_affected_[piece.name.value % maybe_affected_.size()]) continue;
      const auto found = effects_.find(piece.name.value);
      if (found == effects_.end()) continue;
      const Effect& effect = found->second;
      peak.add(piece.eq_class, (effect.spread ? 0 : effect.size_after(piece.size)) - piece.size);
      changed.emplace_back(&effect, piece.size);
    }
    for (const auto& [key, spread] : spread_[target_.ipu_of(tile).value])
      peak.add(key.second, spread.on(tile.value % target_.tiles_per_ipu, target_.tiles_per_ipu));
    figures.peak_after = peak.measure(true);
    lock.lock();
    spare_.push_back(std::move(peak));
    for (const auto& [effect, size] : changed) {
      auto& [before, after] = sizes_[effect->name];
      before += size;
      after += effect->size_after(size);
    }
    return figures;
  }

  const Report& report_;
  const Progress& progress_;
  const Target& target_;
  const VariableNames& names_;
  const Liveness& liveness_;
  Effects effects_;
  /// Spares most of the millions of variables a look-up in `effects_`.
  std::bitset<1U << 18U> maybe_affected_;

  std::mutex mutex_;
  std::set<TileId> visited_;
  /// By IPU.
  std::vector<SpreadByName> spread_;
  std::vector<LivePeak> spare_;
  std::map<StringId, std::pair<Bytes, Bytes>> sizes_;
};

}  // namespace

std::string_view to_string(Change::Action action) {
  constexpr std::array<std::string_view, 3> names{"halve", "remove", "spread"};
  return names.at(static_cast<std::size_t>(action));
}

WhatIf::Verdict WhatIf::verdict() const {
  if (tiles_over > 0) return Verdict::CannotFit;
  return tiles_over_with_gaps > 0 ? Verdict::MayFit : Verdict::LikelyFits;
}

WhatIf what_if(const Report& report, const std::vector<Change>& changes, const Progress& progress) {
  return Replay(report, changes, progress).run();
}

}  // namespace tilescope
