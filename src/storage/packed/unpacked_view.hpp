#pragma once

#include "storage/packed/package.hpp"

namespace tilescope::storage {

/// Whether the name ends as that of a tar or zip archive does.
bool is_archive_name(std::string_view name);

/// The same place as it is now, on a file system where `x.gz` is the file `x`. If the place is an
/// archive or lies within one, that archive is a folder. Throws Unavailable if it cannot be listed.
Location unpacked_view(const Location& start, const NameTest& likely);

/// Why the archive of such a place could not be listed to its end.
std::optional<Absence> archive_defect(const Location& place);

}  // namespace tilescope::storage
