#include "formats/profile/variable_scan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/profile/plain_table.hpp"

namespace tilescope::formats::profile {

using storage::TablePages;

void scan_allocated_variables(Reader& reader, const std::vector<std::string_view>& columns,
                              std::int64_t first, std::int64_t end,
                              const std::function<void(const std::int64_t*)>& visit) {
  static_assert(TablePages::null == Reader::null);
  std::vector<std::int64_t> least;
  least.reserve(columns.size());
  for (const std::string_view name : columns)
    least.push_back(name.ends_with('?') ? Reader::null : 0);
  const TablePages::Visit visit_if_plain = [&least, &visit](const std::int64_t* row) {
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
  std::optional<TablePages> pages = pages_of(reader, "vars_info", with_bits, "var_id");
  read_by_turns(pages, {"var_id", first, end}, visit_if_plain, [&](const KeyRange& some) {
    reader.scan("vars_info", columns, fmt::format("WHERE {} AND bitset & 1", some.condition()),
                visit);
  });
}

}  // namespace tilescope::formats::profile
