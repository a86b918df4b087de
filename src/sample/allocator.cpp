#include "sample/allocator.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

namespace tilescope::sample {
namespace {

Bytes round_up(Bytes value, Bytes alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// The start of the element that holds `offset`. Past the tile's end there are none.
Bytes element_start(Bytes offset) {
  return offset >= bytes_per_tile ? offset
                                  : *(std::ranges::upper_bound(element_offsets(), offset) - 1);
}

/// The end of the element that holds the byte before `end`.
Bytes element_end(Bytes end) {
  const auto next = std::ranges::lower_bound(element_offsets(), end);
  return next != element_offsets().end() ? *next : std::max(end, bytes_per_tile);
}

class FreeSpace {
 public:
  explicit FreeSpace(Bytes start) : ends_by_start_{{start, std::numeric_limits<Bytes>::max()}} {}

  Bytes take(const Piece& piece, const std::vector<Piece>& pieces) {
    for (auto block = ends_by_start_.begin();; ++block) {
      const auto [start, end] = *block;
      if (end - start < piece.size) continue;
      const Bytes offset = first_allowed(piece, start, pieces);
      if (offset + piece.size > end) continue;
      ends_by_start_.erase(block);
      if (start < offset) ends_by_start_[start] = offset;
      if (offset + piece.size < end) ends_by_start_[offset + piece.size] = end;
      return offset;
    }
  }

  void release(const Piece& piece) {
    Bytes end = piece.end();
    if (const auto next = ends_by_start_.extract(end)) end = next.mapped();
    const auto after = ends_by_start_.lower_bound(piece.offset);
    const bool joins_previous =
        after != ends_by_start_.begin() && std::prev(after)->second == piece.offset;
    (joins_previous ? std::prev(after)->second : ends_by_start_[piece.offset]) = end;
  }

 private:
  static Bytes first_allowed(const Piece& piece, Bytes start, const std::vector<Piece>& pieces) {
    Bytes offset = std::max(start, piece.placement->interleaved ? interleaved_start : 0);
    for (Bytes tried = -1; tried != offset;) {
      tried = offset = round_up(offset, piece.placement->alignment);
      for (const std::uint32_t position : piece.apart_from) {
        const Piece& other = pieces[position];
        if (other.offset >= 0 && offset < element_end(other.end()) &&
            offset + piece.size > element_start(other.offset))
          offset = element_end(other.end());
      }
    }
    return offset;
  }

  std::map<Bytes, Bytes> ends_by_start_;
};

}  // namespace

std::vector<std::uint32_t> allocate(const Plan& plan, std::vector<Piece>& pieces) {
  const auto ranges_of = [&](std::uint32_t position) -> const LiveRanges& {
    return plan.classes[pieces[position].placement->eq_class.value];
  };
  std::vector<std::uint32_t> order(pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t position) -> std::int64_t {
    if (is_code(pieces[position].placement->category)) return -2;
    return ranges_of(position).empty() ? -1 : std::int64_t{ranges_of(position).front().first};
  });

  auto next = order.begin();
  Bytes top = 16;
  for (; next != order.end() && is_code(pieces[*next].placement->category); ++next) {
    pieces[*next].offset = round_up(top, pieces[*next].placement->alignment);
    top = pieces[*next].end();
  }
  FreeSpace space(element_end(top));
  std::multimap<std::uint32_t, std::uint32_t> positions_by_last_step;
  for (; next != order.end(); ++next) {
    if (const LiveRanges& ranges = ranges_of(*next); !ranges.empty()) {
      while (!positions_by_last_step.empty() &&
             positions_by_last_step.begin()->first <= ranges.front().first) {
        space.release(
            pieces[positions_by_last_step.extract(positions_by_last_step.begin()).mapped()]);
      }
      positions_by_last_step.emplace(ranges.back().second, *next);
    }
    pieces[*next].offset = space.take(pieces[*next], pieces);
  }
  return order;
}

}  // namespace tilescope::sample
