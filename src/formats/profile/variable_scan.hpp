#pragma once

#include "formats/profile/plain_table.hpp"

namespace tilescope::formats::profile {

/// Like Reader::scan, over the allocated variables with ids [first, end). A local file's rows are
/// read from its pages, and only the unusual ones through SQLite.
template <std::size_t Count, typename Visit>
void scan_allocated_variables(Reader& reader, const std::array<std::string_view, Count>& columns,
                              std::int64_t first, std::int64_t end, const Visit& visit) {
  static_assert(storage::TableRow::null == Reader::null);
  std::array<std::int64_t, Count> least{};
  for (std::size_t column = 0; column < Count; ++column)
    least[column] = columns[column].ends_with('?') ? Reader::null : 0;
  const auto visit_if_plain = [least, &visit](const storage::TableRow& row) {
    const std::int64_t bits = row[Count];
    if (bits < 0 || bits % 2 == 0) return bits >= 0;
    std::array<std::int64_t, Count> values{};
#pragma GCC unroll 16
    for (std::size_t column = 0; column < Count; ++column) {
      const std::int64_t value = values[column] = row[column];
      if (value < least[column] || value >= std::numeric_limits<std::uint32_t>::max()) return false;
    }
    visit(values.data());
    return true;
  };
  const std::vector<std::string_view> wanted(columns.begin(), columns.end());
  std::vector<std::string_view> with_bits = wanted;
  with_bits.emplace_back("bitset");
  std::optional<storage::TablePages> pages = pages_of(reader, "vars_info", with_bits, "var_id");
  read_by_turns(pages, {"var_id", first, end}, storage::row_by_row(visit_if_plain),
                [&](const KeyRange& some) {
                  reader.scan("vars_info", wanted, "WHERE " + some.condition() + " AND bitset & 1",
                              visit);
                });
}

}  // namespace tilescope::formats::profile
