#include "report/discovery/journal.hpp"

#include <algorithm>

#include "formats/recognise.hpp"

namespace tilescope {
namespace {

bool holds_changes(const Location& journal) {
  try {
    return formats::has_pending_changes(*journal.open());
  } catch (const Unavailable&) {
    return true;
  }
}

}  // namespace

void find_journal(ReportFiles& report, const std::vector<FileInfo>& entries) {
  const ReportFile* profile = report.find(FileKind::Profile);
  if (profile == nullptr) return;
  for (const char* ending : {"-wal", "-journal"}) {
    Location journal = profile->location;
    std::optional<FileInfo> info;
    if (journal.is_remote()) {
      // The listing is at hand, whereas each question costs a round trip.
      journal.path += ending;
      const auto entry = std::ranges::find(entries, journal.name(), &FileInfo::name);
      if (entry != entries.end()) info = *entry;
    } else {
      // SQLite follows links, and keeps its files beside the real one.
      journal.path = journal.file_system->real_path(journal.path).value_or(journal.path) + ending;
      info = journal.stat();
    }
    if (!info || info->kind != FileInfo::Kind::Regular || !holds_changes(journal)) continue;
    report.journal = {FileKind::Profile, journal, *info};
    report.warnings.push_back(unfinished_profile(report).message());
    return;
  }
}

Absence unfinished_profile(const ReportFiles& report) {
  const bool is_log = report.journal->info.name.ends_with("-wal");
  return {Absence::Kind::Unreadable, report.find(FileKind::Profile)->location.display_path(),
          is_log ? "is unfinished: the -wal file beside it has changes that are not read"
                 : "is unfinished: the -journal file beside it shows that it was being changed",
          "Let the program finish. If it has stopped, copy both files to another folder and run "
          "'sqlite3 COPY .tables' there, which makes them one."};
}

}  // namespace tilescope
