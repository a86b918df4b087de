
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/parallel.hpp"
#include "core/ranges.hpp"
#include "formats/profile/parallel_readers.hpp"
#include "formats/profile/variable_scan.hpp"
#include "formats/profile/variables.hpp"

namespace tilescope::formats::profile {
namespace {

/// More shares than cores, so that a core that comes free later still finds one.
constexpr std::size_t shares_on_few_cores = 8;
constexpr std::size_t most_shares = 32;
constexpr std::int64_t fewest_rows_for_a_share = 20'000;

enum Field : std::uint8_t {
  TileField,
  SizeField,
  ClassField,
  NameField,
  AlignmentField,
  CategoryField,
  UnloweredField,
  IdField,
  OffsetField
};

/// The allocated variables with ids [first, end).
struct Share {
  std::size_t position = 0;
  std::int64_t first = 0;
  std::int64_t end = 0;
};

/// Runs `work` on shares of the table that start at a tile, if the ids rise with the tile. Each has
/// a connection of its own, and counts its rows for the progress of the whole.
class Pass {
 public:
  explicit Pass(Reader& reader) : reader_(reader), last_id_(require_variables(reader)) {
    const std::size_t count =
        std::clamp<std::size_t>(static_cast<std::size_t>(last_id_ / fewest_rows_for_a_share), 1,
                                std::clamp(worker_count(), shares_on_few_cores, most_shares));
    for (std::size_t position = 0; position < count; ++position) {
      const std::int64_t first = shares_.empty() ? 0 : shares_.back().end;
      const TileId next{static_cast<std::uint32_t>(reader.tile_count() * (position + 1) / count)};
      shares_.push_back({position, first,
                         position + 1 == count
                             ? last_id_ + 1
                             : std::max(first, first_id_on(reader, next, last_id_))});
    }
  }

  [[nodiscard]] std::size_t share_count() const { return shares_.size(); }
  [[nodiscard]] std::int64_t id_count() const { return last_id_ + 1; }

  void run(const std::function<void(Reader&, const Share&)>& work) {
    read_in_parallel(reader_, shares_.size(),
                     [&](Reader& own, std::size_t share) { work(own, shares_[share]); });
    reader_.progress().report("Reading variables", 1, 1);
  }

  /// `extra` are the columns of Field after the alignment, if they are wanted.
  template <typename Visit>
  void scan(Reader& reader, const Share& share, const std::vector<std::string_view>& extra,
            Visit visit) {
    constexpr std::int64_t stride = 16'384;
    std::vector<std::string_view> columns{"tile", "size_bytes", "equivalence_class", "name_base_id",
                                          "alignment"};
    append(columns, extra);
    std::int64_t rows = 0;
    const auto tiles = static_cast<std::int64_t>(reader.tile_count());
    scan_allocated_variables(reader, columns, share.first, share.end, [&](const std::int64_t* row) {
      if (++rows % stride == 0)
        reader.progress().report("Reading variables", std::min(rows_ += stride, last_id_),
                                 last_id_);
      if (row[TileField] >= tiles)
        throw_unreadable(reader.path(),
                         fmt::format("vars_info.tile holds {}, which is outside 0 to {}",
                                     row[TileField], tiles - 1));
      visit(row);
    });
  }

 private:
  Reader& reader_;
  std::int64_t last_id_;
  std::vector<Share> shares_;
  std::atomic<std::int64_t> rows_ = 0;
};

std::uint32_t narrow(std::int64_t value) {
  return static_cast<std::uint32_t>(value);
}

/// Sums by key, in order of first appearance. Open addressing, since there is a look-up for each of
/// millions of rows.
class Sums {
 public:
  /// The IPU, name, class, category and unlowered variable.
  using Key = std::array<std::uint32_t, 5>;

  struct Entry {
    Key key;
    Bytes size = 0;
    Bytes alignment = 1;
  };

  EntryId add(const Entry& piece) {
    // Neighbouring tiles list the same names in the same order, so most need no look-up.
    std::uint32_t& of_name = last_of_name_[piece.key[1] % last_of_name_.size()];
    if (has(of_name, piece.key)) {
      last_ = of_name;
    } else {
      of_name = last_ = has(last_ + 1, piece.key) ? last_ + 1 : find(piece.key);
    }
    Entry& entry = entries_[last_];
    entry.size += piece.size;
    entry.alignment = std::max(entry.alignment, piece.alignment);
    return {last_};
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  /// std::array's own comparison calls memcmp, which takes a twentieth of the pass.
  static bool same(const Key& a, const Key& b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3] && a[4] == b[4];
  }

  [[nodiscard]] bool has(std::uint32_t entry, const Key& key) const {
    return entry < entries_.size() && same(entries_[entry].key, key);
  }

  /// Adds an entry for a new key.
  std::uint32_t find(const Key& key) {
    std::uint32_t& slot = slot_for(key);
    if (slot != 0) return slot - 1;
    entries_.push_back({key});
    slot = narrow(std::ssize(entries_));
    if (entries_.size() * 2 >= slots_.size()) {
      slots_.assign(slots_.size() * 2, 0);
      for (std::uint32_t i = 0; i < entries_.size(); ++i) slot_for(entries_[i].key) = i + 1;
    }
    return narrow(std::ssize(entries_)) - 1;
  }

  std::uint32_t& slot_for(const Key& key) {
    std::uint64_t hash = 0;
    for (const std::uint32_t field : key) hash = (hash ^ field) * 0x9e3779b97f4a7c15ULL;
    for (hash >>= 32U;; ++hash) {
      std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == 0 || same(entries_[slot - 1].key, key)) return slot;
    }
  }

  std::vector<Entry> entries_;
  std::uint32_t last_ = 0;
  std::array<std::uint32_t, 1U << 15U> last_of_name_{};
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1024);
};

/// What one share holds. Its pieces refer to its own sums.
struct Gathered {
  Sums sums;
  std::vector<TilePieces> by_tile;
  /// So far. The tiles usually come in order, and those before it are then complete.
  std::uint32_t highest_tile = 0;
};

/// In the order of the shares, so that the whole does not depend on how many there are.
void join_into_first(std::vector<Gathered>& parts, const Progress& progress) {
  Gathered& whole = parts.front();
  std::vector<std::vector<EntryId>> renumbered(parts.size());
  for (std::size_t part = 1; part < parts.size(); ++part) {
    for (const Sums::Entry& entry : parts[part].sums.entries())
      renumbered[part].push_back(whole.sums.add(entry));
  }
  for_each_in_parallel(whole.by_tile.size(), {}, progress, [&](std::size_t, std::size_t tile) {
    TilePieces& pieces = whole.by_tile[tile];
    for (std::size_t part = 1; part < parts.size(); ++part) {
      TilePieces own = std::exchange(parts[part].by_tile[tile], {});
      if (own.empty()) continue;
      TilePieces joined = pieces;
      joined.append(own, renumbered[part]);
      // Into the memory that it had, which this thread could not use again if it were freed.
      own = joined;
      pieces = std::move(own);
    }
    pieces.shrink_to_fit();
  });
}

template <typename Visit>
void for_each_column(const Visit& visit) {
  using Columns = VariableColumns;
  std::apply([&](auto... member) { (visit(member), ...); },
             std::tuple(&Columns::id, &Columns::tile, &Columns::name, &Columns::size,
                        &Columns::offset_bytes, &Columns::alignment_bytes, &Columns::category,
                        &Columns::eq_class, &Columns::unlowered));
}

}  // namespace

VariableNames read_variable_names(Reader& reader) {
  require_variables(reader);
  VariableNames names;
  for (Query row = reader.select("vars_string_table", {"id", "string"}); row.next();)
    names.by_id[row.index(0)] = names.strings.intern(without_piece_mark(row.view(1)));
  return names;
}

VariablePieces read_variable_pieces(Reader& reader) {
  Pass pass(reader);
  const std::uint32_t tiles_per_ipu = reader.target().tiles_per_ipu;
  std::vector<Gathered> parts(pass.share_count());
  for (Gathered& part : parts) part.by_tile.resize(reader.tile_count());
  pass.run([&](Reader& own, const Share& share) {
    pass.scan(own, share, {"category", "unlowered_var_id?"},
              [&part = parts[share.position], tiles_per_ipu](const std::int64_t* row) {
                const std::uint32_t tile = narrow(row[TileField]);
                if (tile > part.highest_tile)
                  part.by_tile[std::exchange(part.highest_tile, tile)].shrink_to_fit();
                const Sums::Key key{tile / tiles_per_ipu, narrow(row[NameField]),
                                    narrow(row[ClassField]), narrow(row[CategoryField]),
                                    narrow(row[UnloweredField])};
                part.by_tile[tile].add(part.sums.add({key, row[SizeField], row[AlignmentField]}),
                                       row[SizeField]);
              });
  });
  join_into_first(parts, reader.progress());
  Gathered& whole = parts.front();
  VariableNames names = read_variable_names(reader);
  VariableTotals totals{{}, std::move(names.strings)};
  totals.entries.reserve(whole.sums.entries().size());
  for (const auto& [key, size, alignment] : whole.sums.entries()) {
    const auto [ipu, name, eq_class, category, unlowered] = key;
    if (!names.by_id.contains(name))
      throw_unreadable(
          reader.path(),
          fmt::format("vars_string_table.id lacks {}, which a variable refers to", name));
    totals.entries.push_back(
        {{ipu},
         names.by_id[name],
         {category},
         {eq_class},
         unlowered == narrow(Reader::null) ? std::nullopt : std::optional(UnloweredId{unlowered}),
         size,
         alignment});
  }
  return {std::move(totals), std::move(whole.by_tile)};
}

VariableColumns read_variable_columns(Reader& reader) {
  // A damaged file may claim any last id.
  constexpr std::int64_t most_reserved_rows = 1 << 26;
  Pass pass(reader);
  std::vector<VariableColumns> parts(pass.share_count());
  pass.run([&](Reader& own, const Share& share) {
    VariableColumns part;
    // The first part takes the others in afterwards.
    const std::int64_t rows = share.position == 0 ? pass.id_count() : share.end - share.first;
    for_each_column([&](auto member) {
      (part.*member).reserve(static_cast<std::size_t>(std::min(rows, most_reserved_rows)));
    });
    pass.scan(own, share, {"category", "unlowered_var_id?", "var_id", "offset"},
              [&part](const std::int64_t* row) {
                part.id.push_back({narrow(row[IdField])});
                part.tile.push_back({narrow(row[TileField])});
                part.name.push_back({narrow(row[NameField])});
                part.size.push_back(row[SizeField]);
                part.offset_bytes.push_back(narrow(row[OffsetField]));
                part.alignment_bytes.push_back(narrow(row[AlignmentField]));
                part.category.push_back({narrow(row[CategoryField])});
                part.eq_class.push_back({narrow(row[ClassField])});
                part.unlowered.push_back(row[UnloweredField] == Reader::null
                                             ? VariableColumns::none
                                             : UnloweredId{narrow(row[UnloweredField])});
              });
    parts[share.position] = std::move(part);
  });
  std::vector<std::function<void()>> joins;
  for_each_column([&](auto member) {
    joins.emplace_back([&parts, member] {
      auto& whole = parts.front().*member;
      for (VariableColumns& part : std::span(parts).subspan(1)) {
        const auto rest = std::move(part.*member);
        append(whole, rest);
      }
    });
  });
  for_each_in_parallel(joins.size(), "Joining variables", reader.progress(),
                       [&](std::size_t /*worker*/, std::size_t column) { joins[column](); });
  return std::move(parts.front());
}

}  // namespace tilescope::formats::profile
