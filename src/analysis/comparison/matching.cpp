#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/attribution/step_names.hpp"
#include "analysis/comparison/listings.hpp"
#include "analysis/name_groups.hpp"
#include "analysis/trace/run_groups.hpp"

namespace tilescope {
namespace {

using Item = Listing::Item;
using Row = Difference::Row;

/// What an item is matched by. Each is tried against dozens, so these lie side by side.
struct Likeness {
  std::int64_t value = 0;
  std::size_t path_hash = 0;
  std::size_t name_hash = 0;
};

std::vector<Likeness> likenesses_of(const std::vector<Item*>& items) {
  std::vector<Likeness> likenesses;
  likenesses.reserve(items.size());
  const std::hash<std::string> hash;
  for (const Item* item : items)
    likenesses.push_back({item->value, hash(without_popart_ids(item->name)), hash(item->name)});
  return likenesses;
}

/// Any match is better than none; then come a like value, the same name apart from ids, and the
/// very name.
float score(const Likeness& a, const Likeness& b) {
  const auto small = static_cast<float>(std::min(std::abs(a.value), std::abs(b.value)));
  const auto large = static_cast<float>(std::max(std::abs(a.value), std::abs(b.value)));
  const float likeness = a.value == b.value ? 1 : small / large;
  return 4 + (2 * likeness * likeness) + (a.path_hash == b.path_hash ? 0.5F : 0) +
         (a.name_hash == b.name_hash ? 0.125F : 0);
}

/// Positions in two lists.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

Pairs pairs_by_position(std::size_t count) {
  Pairs pairs;
  pairs.reserve(count);
  for (std::size_t i = 0; i < count; ++i) pairs.emplace_back(i, i);
  return pairs;
}

/// The pairs, in order, of the best alignment of two lists that have one shape of name. `b` is not
/// the shorter. The search keeps near the diagonal, so its cost follows the lists' difference.
Pairs align(const std::vector<Likeness>& a, const std::vector<Likeness>& b,
            const Progress& progress) {
  constexpr std::size_t most_cells = 200'000'000;
  enum class Move : std::uint8_t { Match, SkipA, SkipB };
  const std::size_t slack = std::min<std::size_t>(a.size(), 16);
  const std::size_t width = b.size() - a.size() + (2 * slack) + 1;
  if (width * a.size() > most_cells) return pairs_by_position(a.size());
  // Cell (i, k) is about a[i...] and b[j...], where j = i + k - slack.
  std::vector<Move> moves(a.size() * width);
  std::vector<double> below(width);
  std::vector<double> best(width);
  for (std::size_t i = a.size(); i-- > 0; std::swap(below, best)) {
    progress.throw_if_cancelled();
    for (std::size_t k = width; k-- > 0;) {
      const std::size_t j = i + k - slack;
      std::pair<double, Move> choice{k > 0 ? below[k - 1] : -1, Move::SkipA};
      if (k + 1 < width && j < b.size() && best[k + 1] >= choice.first)
        choice = {best[k + 1], Move::SkipB};
      if (const double matched = j < b.size() ? below[k] + score(a[i], b[j]) : -2;
          matched >= choice.first)
        choice = {matched, Move::Match};
      std::tie(best[k], moves[(i * width) + k]) = choice;
    }
  }
  Pairs pairs;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const Move move = moves[(i * width) + j + slack - i];
    if (move == Move::Match) pairs.emplace_back(i, j);
    i += move != Move::SkipB ? 1 : 0;
    j += move != Move::SkipA ? 1 : 0;
  }
  return pairs;
}

struct Group {
  std::vector<Item*> a;
  std::vector<Item*> b;
};

void match(Group& group, std::vector<Row>& rows, const Progress& progress) {
  const bool swapped = group.a.size() > group.b.size();
  // Most of a program is as it was, and equal lists need no search.
  const bool is_unchanged = std::ranges::equal(group.a, group.b, [](const Item* a, const Item* b) {
    return a->value == b->value && a->name == b->name;
  });
  const Pairs pairs = is_unchanged ? pairs_by_position(group.a.size())
                                   : align(likenesses_of(swapped ? group.b : group.a),
                                           likenesses_of(swapped ? group.a : group.b), progress);
  for (auto [i, j] : pairs) {
    if (swapped) std::swap(i, j);
    rows.push_back({std::move(*std::exchange(group.a[i], nullptr)),
                    std::move(*std::exchange(group.b[j], nullptr))});
  }
  for (Item* item : group.a) {
    if (item != nullptr) rows.push_back({std::move(*item), std::nullopt});
  }
  for (Item* item : group.b) {
    if (item != nullptr) rows.push_back({std::nullopt, std::move(*item)});
  }
}

Difference::Counts count(const std::vector<Row>& rows, Section section, std::int64_t runs_of_a,
                         std::int64_t runs_of_b) {
  Difference::Counts counts;
  const auto members = [section](const std::optional<Item>& item,
                                 std::int64_t runs) -> std::int64_t {
    if (!item) return 0;
    if (section <= Section::Variables) return 1;
    // Rounded up, so that a step of only some runs still counts.
    return (std::ssize(item->members) + runs - 1) / runs;
  };
  for (const Row& row : rows) {
    const std::int64_t in_a = members(row.a, runs_of_a);
    const std::int64_t in_b = members(row.b, runs_of_b);
    counts.matched += std::min(in_a, in_b);
    counts.added += std::max<std::int64_t>(0, in_b - in_a);
    counts.removed += std::max<std::int64_t>(0, in_a - in_b);
  }
  return counts;
}

void divide_by_runs(Listing& listing) {
  for (Item& item : listing.items) item.value = per_run(item.value, listing.runs);
  listing.total = per_run(listing.total, listing.runs);
  listing.omitted_up_to = per_run(listing.omitted_up_to, listing.runs);
}

/// Rows are slow to move, so their positions are sorted, and the rows are then put in place.
void sort_by_effect(std::vector<Row>& rows) {
  struct Rank {
    std::pair<std::int64_t, Difference::Status> effect;
    std::size_t position = 0;
  };
  std::vector<Rank> ranks;
  ranks.reserve(rows.size());
  for (const Row& row : rows)
    ranks.push_back({{std::abs(row.delta()), row.status()}, ranks.size()});
  std::ranges::stable_sort(ranks, std::greater(), &Rank::effect);
  for (std::size_t first = 0; first < rows.size(); ++first) {
    std::size_t place = first;
    while (ranks[place].position != first) {
      std::swap(rows[place], rows[ranks[place].position]);
      place = std::exchange(ranks[place].position, place);
    }
    ranks[place].position = place;
  }
}

bool has_kinds(const Listing& listing) {
  return std::ranges::any_of(listing.items, [](const Item& item) {
    return !item.kind.empty() && item.kind != "not recorded";
  });
}

}  // namespace

Difference compare(Section section, Listing a, Listing b, const Progress& progress) {
  const bool grouped = a.grouped || b.grouped;
  if (grouped) {
    a = grouped_by_shape(a);
    b = grouped_by_shape(b);
  }
  divide_by_runs(a);
  divide_by_runs(b);
  // One side may lack the operator types of its layers, or the categories of its variables.
  const bool by_kind = has_kinds(a) && has_kinds(b);
  StringPool keys;
  std::vector<Group> groups;
  for (Listing* side : {&a, &b}) {
    for (Item& item : side->items) {
      const StringId key = keys.intern((by_kind ? item.kind : "") + '\0' + shape_of(item.name));
      groups.resize(std::max<std::size_t>(groups.size(), key.value));
      (side == &a ? groups[key.value - 1].a : groups[key.value - 1].b).push_back(&item);
    }
  }
  Difference difference{.section = section, .delta = b.total - a.total};
  std::vector<Row>& rows = difference.rows;
  // Room that is never used costs only addresses.
  rows.reserve(a.items.size() + b.items.size() + 1);
  for (Group& group : groups) match(group, rows, progress);
  if (!grouped) difference.counts = count(rows, section, a.runs, b.runs);
  // What a baseline may only have left out is neither added nor removed.
  std::erase_if(rows, [&](const Row& row) {
    return grouped && row.status() != Difference::Status::Matched &&
           std::abs(row.item().value) <= (row.a ? b : a).omitted_up_to;
  });

  Row rest{Item{grouped ? "(smaller items)" : "(rounding)", "", a.total, {}}, {}};
  rest.b = Item{rest.a->name, "", b.total, {}};
  for (const Row& row : rows) {
    rest.a->value -= row.a ? row.a->value : 0;
    rest.b->value -= row.b ? row.b->value : 0;
  }
  if (rest.a->value != 0 || rest.b->value != 0) rows.push_back(std::move(rest));
  sort_by_effect(rows);
  return difference;
}

Difference compare(Section section, const Subject& a, const Subject& b, const Progress& progress) {
  Listing first = a.listing_against(b, section, progress);
  return compare(section, std::move(first), b.listing_against(a, section, progress), progress);
}

Difference::Status Difference::Row::status() const {
  if (a && b) return Status::Matched;
  return b ? Status::Added : Status::Removed;
}

std::optional<std::uint32_t> Difference::counterpart(std::uint32_t member, bool of_a) const {
  for (const Row& row : rows) {
    if (!row.a || !row.b) continue;
    const std::vector<std::uint32_t>& own = (of_a ? row.a : row.b)->members;
    const std::vector<std::uint32_t>& other = (of_a ? row.b : row.a)->members;
    const auto position = static_cast<std::size_t>(std::ranges::find(own, member) - own.begin());
    if (position < own.size() && !other.empty()) return other[std::min(position, other.size() - 1)];
  }
  return std::nullopt;
}

std::string_view to_string(Difference::Status status) {
  constexpr std::array<std::string_view, 3> names{"matched", "added", "removed"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace tilescope
