#pragma once

#include "formats/profile/profile.hpp"

namespace tilescope::formats::profile {

/// Like Reader::scan, over the allocated variables with ids [first, end). A local file's rows are
/// read from its pages, and only the unusual ones through SQLite.
void scan_allocated_variables(Reader& reader, const std::vector<std::string_view>& columns,
                              std::int64_t first, std::int64_t end,
                              const std::function<void(const std::int64_t*)>& visit);

}  // namespace tilescope::formats::profile
