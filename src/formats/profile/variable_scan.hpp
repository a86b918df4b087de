#pragma once

#include "formats/profile/plain_table.hpp"

namespace tilescope::formats::profile {

/// Like Reader::scan, over the allocated variables with ids [first, end). A local file's rows are
/// read from its pages, and only the unusual ones through SQLite.
template <typename Visit>
void scan_allocated_variables(Reader& reader, const std::vector<std::string_view>& columns,
                              std::int64_t first, std::int64_t end, const Visit& visit) {
  static_assert(storage::TablePages::null == Reader::null);
  std::vector<std::int64_t> least;
  least.reserve(columns.size());
  for (const std::string_view name : columns)
    least.push_back(name.ends_with('?') ? Reader::null : 0);
  const auto visit_if_plain = [&least, &visit](const std::int64_t* row) {
    const std::int64_t bits = row[least.size()];
    if (bits < 0 || bits % 2 == 0) return bits >= 0;
    for (std::size_t i = 0; i < least.size(); ++i) {
      if (row[i] < least[i] || row[i] >= std::numeric_limits<std::uint32_t>::max()) return false;
    }
    visit(row);
    return true;
  };
  std::vector<std::string_view> with_bits = columns;
  with_bits.emplace_back("bitset");
  std::optional<storage::TablePages> pages = pages_of(reader, "vars_info", with_bits, "var_id");
  read_by_turns(pages, {"var_id", first, end}, visit_if_plain, [&](const KeyRange& some) {
    reader.scan("vars_info", columns, "WHERE " + some.condition() + " AND bitset & 1", visit);
  });
}

}  // namespace tilescope::formats::profile
