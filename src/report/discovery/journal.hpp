#pragma once

#include "tilescope/core/part.hpp"
#include "tilescope/report/discovery.hpp"

namespace tilescope {

/// Looks for a -wal or -journal file beside the report's profile, and warns of one. `entries` are
/// those of the report's folder.
void find_journal(ReportFiles& report, const std::vector<FileInfo>& entries);

/// For a report that has a journal.
Absence unfinished_profile(const ReportFiles& report);

}  // namespace tilescope
