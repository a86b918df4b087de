
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/numbering.hpp"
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

constexpr auto columns_of_fields = std::to_array<std::string_view>(
    {"tile", "size_bytes", "equivalence_class", "name_base_id", "alignment", "category",
     "unlowered_var_id?", "var_id", "offset"});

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

  /// `visit` gets each row's fields up to `Last`.
  template <Field Last, typename Visit>
  void scan(Reader& reader, const Share& share, Visit visit) {
    constexpr std::int64_t stride = 16'384;
    std::array<std::string_view, Last + 1> columns;
    std::copy_n(columns_of_fields.begin(), columns.size(), columns.begin());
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

/// Sums by key, in order of first appearance.
class Sums {
 public:
  /// The IPU, name, class, category and unlowered variable.
  using Key = Numbering<5>::Key;

  struct Sum {
    Bytes size = 0;
    Bytes alignment = 1;
  };

  /// Adds an entry for a new key.
  EntryId entry_of(const Key& key) {
    // Neighbouring tiles list the same names in the same order, so most need no look-up.
    std::uint32_t& of_name = last_of_name_[key[1] % last_of_name_.size()];
    if (!keys_.is_number_of(key, of_name)) {
      of_name = keys_.is_number_of(key, last_ + 1) ? last_ + 1 : keys_.number_of(key);
      sums_.resize(keys_.size());
    }
    last_ = of_name;
    return {last_};
  }

  void add(EntryId entry, const Sum& piece) {
    Sum& sum = sums_[entry.value];
    sum.size += piece.size;
    sum.alignment = std::max(sum.alignment, piece.alignment);
  }

  [[nodiscard]] std::uint32_t size() const { return keys_.size(); }
  [[nodiscard]] const Key& key_of(EntryId entry) const { return keys_[entry.value]; }
  [[nodiscard]] const Sum& sum_of(EntryId entry) const { return sums_[entry.value]; }

 private:
  Numbering<5> keys_;
  std::vector<Sum> sums_;
  std::uint32_t last_ = 0;
  std::array<std::uint32_t, 1U << 15U> last_of_name_{};
};

/// What some neighbouring shares hold. Its pieces refer to its own sums.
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
    const Sums& sums = parts[part].sums;
    for (EntryId own; own.value < sums.size(); ++own.value) {
      renumbered[part].push_back(whole.sums.entry_of(sums.key_of(own)));
      whole.sums.add(renumbered[part].back(), sums.sum_of(own));
    }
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
  // By share: the part that has it, once it is read.
  std::vector<std::atomic<Gathered*>> read_into(parts.size());
  pass.run([&](Reader& own, const Share& share) {
    // Going on with the part of the share before saves joining the two.
    Gathered* const before = share.position == 0 ? nullptr : read_into[share.position - 1].load();
    Gathered& part = before != nullptr ? *before : parts[share.position];
    pass.scan<UnloweredField>(own, share, [&part, tiles_per_ipu](const std::int64_t* row) {
      const std::uint32_t tile = narrow(row[TileField]);
      if (tile > part.highest_tile)
        part.by_tile[std::exchange(part.highest_tile, tile)].shrink_to_fit();
      const Sums::Key key{tile / tiles_per_ipu, narrow(row[NameField]), narrow(row[ClassField]),
                          narrow(row[CategoryField]), narrow(row[UnloweredField])};
      const EntryId entry = part.sums.entry_of(key);
      part.sums.add(entry, {row[SizeField], row[AlignmentField]});
      part.by_tile[tile].add(entry, row[SizeField]);
    });
    read_into[share.position] = &part;
  });
  join_into_first(parts, reader.progress());
  Gathered& whole = parts.front();
  VariableNames names = read_variable_names(reader);
  VariableTotals totals{{}, std::move(names.strings)};
  totals.entries.reserve(whole.sums.size());
  for (EntryId entry; entry.value < whole.sums.size(); ++entry.value) {
    const auto [ipu, name, eq_class, category, unlowered] = whole.sums.key_of(entry);
    const auto [size, alignment] = whole.sums.sum_of(entry);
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
    pass.scan<OffsetField>(own, share, [&part](const std::int64_t* row) {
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
