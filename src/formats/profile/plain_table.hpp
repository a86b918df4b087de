#pragma once

#include "formats/profile/profile.hpp"
#include "storage/table_pages.hpp"

namespace tilescope::formats::profile {

/// The pages of a table, for `columns` as Reader::select takes them. Empty where SQLite has to read
/// it: in a remote file, and if one of them is not declared as a whole number. With `rowid`, also
/// unless that column is the table's rowid.
std::optional<storage::TablePages> pages_of(Reader& reader, std::string_view table,
                                            const std::vector<std::string_view>& columns,
                                            std::string_view rowid = {});

}  // namespace tilescope::formats::profile
