#pragma once

#include <vector>

#include "tilescope/core/progress.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope {

enum class FileKind : std::uint8_t {
  Profile,
  DebugInfo,
  Framework,
  App,
  Archive,
  SerializedGraph,
  TensorMap,
  Trace
};

/// The usual name of such a file: "profile.pop".
std::string_view usual_name(FileKind kind);
/// How to make Poplar or a framework write such a file, as a sentence.
std::string_view capture_advice(FileKind kind);
std::span<const FileKind> all_file_kinds();

struct ReportFile {
  FileKind kind = FileKind::Profile;
  Location location;
  /// As it was when the report was found.
  FileInfo info;
};

/// The files that make up one report: at least one, and at most one of each kind.
struct ReportFiles {
  Location folder;
  /// Tells it from the other reports found with it: "training", or "run/profile_ab12.pop".
  std::string title;
  /// The file that leads `find_reports` to this report and no other.
  Location anchor;
  FileKind anchor_kind = FileKind::Profile;
  std::vector<ReportFile> files;
  std::vector<std::string> warnings;

  [[nodiscard]] const ReportFile* find(FileKind kind) const;
};

/// The reports at `start`: a report's folder, any file in one, or a folder some levels above
/// several. Never empty: it throws Unavailable when there are none.
std::vector<ReportFiles> find_reports(const Location& start, const Progress& progress = {});

/// Whether any of the report's files has changed, gone or appeared since it was found.
bool changed_on_disk(const ReportFiles& files);

/// The same report as it is now, even if its temporary profile has taken its final name.
ReportFiles find_again(const ReportFiles& files, const Progress& progress = {});

}  // namespace tilescope
