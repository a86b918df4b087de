#pragma once

#include <cstring>
#include <limits>
#include <span>
#include <tuple>

#include "core/string_pool.hpp"

namespace tilescope {

using CycleListId = Id<struct CycleListTag>;

/// Cycles on each tile of one IPU, in stretches of neighbouring tiles. A stretch in which all tiles
/// agree has one value, and any other a value for each tile. A value is an offset from the least,
/// in as few bytes as the largest needs.
class CycleList {
 public:
  struct Header {
    /// The least of any tile.
    Cycles base = 0;
    Cycles largest = 0;
    Cycles sum = 0;
    std::uint32_t active_tiles = 0;
    /// 0 when all tiles agree.
    std::uint32_t stretches = 0;

    [[nodiscard]] std::size_t offset_bytes() const {
      const Cycles range = largest - base;
      if (range <= 0xff) return 1;
      if (range <= 0xffff) return 2;
      return range <= 0xffffffff ? 4 : 8;
    }
  };
  /// A packed list is its Header, one of these for each stretch, and then the offsets.
  struct StretchEnd {
    std::uint32_t tile = 0;
    std::uint32_t offset = 0;
  };
  /// Tiles [first, end).
  struct Stretch {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t first_offset = 0;
    bool is_even = true;
  };

  /// Reads tiles in rising order, without a search for each.
  class Cursor {
   public:
    explicit Cursor(const CycleList& list) : list_(&list) {}

    Cycles operator[](std::size_t tile) {
      if (list_->header_.stretches == 0) return list_->header_.base;
      while (stretch_.end <= tile) stretch_ = list_->stretch(next_++);
      return list_->value(stretch_, tile);
    }

   private:
    const CycleList* list_;
    std::size_t next_ = 0;
    Stretch stretch_;
  };

  /// `header` is a copy of the one that `packed` starts with.
  CycleList(const Header& header, std::string_view packed)
      : header_(header), ends_(packed.data() + sizeof(Header)) {}

  [[nodiscard]] const Header& header() const { return header_; }
  /// False for one from CycleLists::add_totals, of which only the header means anything.
  [[nodiscard]] bool has_tiles() const {
    return header_.stretches > 0 || header_.base == header_.largest;
  }
  [[nodiscard]] Cycles operator[](std::size_t tile) const;

  /// When the active tiles start and end. With none, the earliest are after the latest.
  struct StartsAndEnds {
    Cycles earliest_start = std::numeric_limits<Cycles>::max();
    Cycles latest_start = 0;
    Cycles earliest_end = std::numeric_limits<Cycles>::max();
    Cycles latest_end = 0;
  };

  // These take a value for each tile, and use vector instructions.
  void add_to(std::span<Cycles> totals) const;
  void copy_to(std::span<double> cycles) const;
  /// Adds to each tile's clock.
  StartsAndEnds advance(std::span<Cycles> clocks) const;
  /// Calls `visit(first tile, end, cycles)` for runs of tiles that together are all `tiles`.
  template <typename Visit>
  void for_each_run(std::size_t tiles, Visit visit) const {
    if (header_.stretches == 0) return visit(std::size_t{0}, tiles, header_.base);
    for (std::size_t position = 0; position < header_.stretches; ++position) {
      const Stretch own = stretch(position);
      const std::size_t length = own.is_even ? own.end - own.first : 1;
      for (std::size_t first = own.first; first < own.end; first += length)
        visit(first, first + length, value(own, first));
    }
  }

  template <typename Number>
  [[nodiscard]] static Number load(const char* numbers, std::size_t position) {
    Number number{};
    std::memcpy(&number, numbers + (position * sizeof(Number)), sizeof(Number));
    return number;
  }

 private:
  /// Calls `visit(values, cycles)` for each stretch, with its part of `by_tile`. `cycles` is a
  /// number for an even stretch, and otherwise has one for each of those tiles.
  template <typename Value, typename Visit>
  void for_each_stretch(std::span<Value> by_tile, const Visit& visit) const;

  [[nodiscard]] Stretch stretch(std::size_t position) const {
    const StretchEnd before = position == 0 ? StretchEnd() : load<StretchEnd>(ends_, position - 1);
    const auto own = load<StretchEnd>(ends_, position);
    return {before.tile, own.tile, before.offset, own.offset == before.offset + 1};
  }
  [[nodiscard]] const char* offsets() const {
    return ends_ + (header_.stretches * sizeof(StretchEnd));
  }
  [[nodiscard]] Cycles value(const Stretch& stretch, std::size_t tile) const {
    const std::size_t position =
        stretch.first_offset + (stretch.is_even ? 0 : tile - stretch.first);
    switch (header_.offset_bytes()) {
      case 1:
        return header_.base + load<std::uint8_t>(offsets(), position);
      case 2:
        return header_.base + load<std::uint16_t>(offsets(), position);
      case 4:
        return header_.base + load<std::uint32_t>(offsets(), position);
      default:
        return header_.base + load<std::int64_t>(offsets(), position);
    }
  }

  Header header_;
  const char* ends_;
};

/// Equal lists, which loops make many of, are kept once.
class CycleLists {
 public:
  /// Throws Unavailable past 8 GiB.
  CycleListId add(std::span<const Cycles> by_tile);
  /// The same, from runs of tiles. Neighbouring runs have different cycles, and none is empty.
  struct Run {
    std::size_t tiles = 0;
    Cycles cycles = 0;
  };
  CycleListId add_runs(std::span<const Run> runs) { return add_packed(pack(runs)); }
  /// The same in two parts, of which the first can be done on any thread.
  static std::string pack(std::span<const Run> runs);
  CycleListId add_packed(std::string_view packed);
  void reserve(std::size_t lists, std::size_t packed_bytes) { pool_.reserve(lists, packed_bytes); }
  /// For a step whose cycles by tile were not captured.
  CycleListId add_totals(Cycles largest, Cycles sum, std::uint32_t active_tiles);
  /// Frees what only adding needs.
  void finish() { pool_.finish(); }
  [[nodiscard]] CycleList operator[](CycleListId id) const {
    return {headers_[id.value], pool_[{id.value}]};
  }

 private:
  StringPool pool_;
  /// By id. Many passes need no more than these, and would miss the cache for each in the pool.
  std::vector<CycleList::Header> headers_{1};
  std::uint64_t size_bytes_ = 0;

  friend struct IndexTransfer;
  auto stored_members() { return std::tie(pool_, headers_, size_bytes_); }
};

}  // namespace tilescope
