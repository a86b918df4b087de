#include "tilescope/report/discovery.hpp"

#include <algorithm>
#include <deque>

#include "report/discovery/file_kinds.hpp"
#include "report/discovery/logs.hpp"
#include "report/discovery/models.hpp"
#include "report/discovery/poplar_files.hpp"
#include "storage/packed/unpacked_view.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/storage/interruption.hpp"

namespace tilescope {
namespace {

constexpr int deepest_search = 4;
constexpr std::size_t most_folders = 2000;

bool has_profile(const ReportFiles& report) {
  return report.find(FileKind::Profile) != nullptr;
}

std::vector<ReportFiles> search(const Location& start, int depth_limit, const Progress& progress) {
  std::vector<ReportFiles> found;
  std::deque<std::pair<Location, int>> pending{{start, 0}};
  std::size_t visited = 0;
  for (; !pending.empty() && visited < most_folders; pending.pop_front()) {
    const auto [folder, depth] = pending.front();
    progress.report("Looking for reports", visited, visited + pending.size());
    ++visited;
    std::vector<FileInfo> entries;
    try {
      entries = folder.list();
    } catch (const Unavailable&) {
      if (depth == 0) throw;
    }
    std::vector<ReportFiles> here = poplar_reports_among(folder, entries);
    std::ranges::move(logs_among(folder, entries), std::back_inserter(here));
    if (here.empty() && depth == 0) here = timelines_among(folder, entries);
    found.insert(found.end(), here.begin(), here.end());
    if (depth == depth_limit || std::ranges::any_of(here, has_profile)) continue;
    for (const FileInfo& entry : entries) {
      if (entry.kind == FileInfo::Kind::Folder && !entry.name.starts_with('.'))
        pending.emplace_back(folder.child(entry.name), depth + 1);
    }
  }
  if (found.size() == 1 && pending.empty()) return found;

  // A debug.cbor above a profile's folder belongs to that report, and is not one by itself. A
  // report reached again through a link is listed once.
  std::vector<std::string> taken;
  const auto identity = [](const Location& location) {
    return location.file_system->real_path(location.parent().path).value_or(location.path) + "/" +
           location.name();
  };
  for (const ReportFiles& report : found) {
    const ReportFile* debug_info = report.find(FileKind::DebugInfo);
    if (has_profile(report) && debug_info != nullptr)
      taken.push_back(identity(debug_info->location));
  }
  std::erase_if(found, [&](const ReportFiles& report) {
    taken.push_back(identity(report.anchor));
    return std::ranges::count(taken, taken.back()) > 1;
  });
  if (!pending.empty()) {
    for (ReportFiles& report : found)
      report.warnings.push_back(
          start.display_path() +
          ": has too many folders to search them all; there may be more reports.");
  }
  return found;
}

[[noreturn]] void explain_no_report(const Location& folder) {
  for (const char* old_name : {"graph.json", "graph.cbor", "profile.json", "profile.cbor"}) {
    if (const Location file = folder.child(old_name); file.stat()) {
      throw_unreadable(
          file.display_path(),
          "is named like a profile of version 1 or 2 (JSON or CBOR), which is unsupported",
          "Capture it with the engine option profiler.format set to v3.");
    }
  }
  throw_unreadable(folder.display_path(),
                   "holds no report: there is no profile.pop, and no SigmaStar log, in it or in "
                   "the folders below, and no SigmaStar model in it",
                   std::string(capture_advice(FileKind::Profile)));
}

formats::Content content_of(const Location& file, const FileInfo& info) {
  if (info.kind != FileInfo::Kind::Regular) return formats::Content::Placeholder;
  try {
    return formats::recognise(*file.open());
  } catch (const Unavailable&) {
    return formats::Content::Placeholder;
  }
}

/// Empty for a file that is no part of a report. One that may be meant as a part, but cannot be
/// told, is tried as a profile, whose reader says what is wrong with it.
std::optional<FileKind> kind_of_named(const Location& file, const FileInfo& info) {
  const std::string name = lower_case(info.name);
  const std::optional<FileKind> by_name = kind_by_name(name);
  if (by_name && usual_name(*by_name) == name) return by_name;
  // PopVision's cache and SQLite's journals are named after the profile, but are no copies of it.
  for (const char* ending : {".pop_cache", ".pop-wal", ".pop-shm", ".pop-journal"}) {
    if (name.ends_with(ending)) return std::nullopt;
  }
  if (const std::optional<FileKind> log = log_kind_by_name(name)) return log;
  const formats::Content content = content_of(file, info);
  if (const std::optional<FileKind> kind = kind_by_content(content)) return kind;
  if (by_name) return by_name;
  if (const std::optional<FileKind> kind = kind_by_likeness(name)) return kind;
  if (is_named_like_model(info)) return FileKind::Model;
  if (name.ends_with(".a")) return FileKind::Archive;
  if (name.ends_with(".bin")) return FileKind::CoreLog0;
  const bool is_packed = file.file_system->packed_in(file.path).has_value();
  if (content == formats::Content::Placeholder && (is_packed || !is_note(info)))
    return FileKind::Profile;
  return std::nullopt;
}

/// Makes `file` the report's file of its kind.
void put_in_place(ReportFiles& report, const ReportFile& file) {
  std::erase_if(report.files, [&](const ReportFile& other) { return other.kind == file.kind; });
  report.files.push_back(file);
  std::ranges::sort(report.files, {}, &ReportFile::kind);
  if (report.anchor.path == file.location.path) return;
  report.named = file.location;
  if (file.info.name != usual_name(file.kind)) report.title += "/" + file.info.name;
}

/// Those in the folder, and those just below it whose debug.cbor is in it.
std::vector<ReportFiles> reports_with_files_in(const Location& folder, const Progress& progress) {
  std::vector<ReportFiles> reports = search(folder, 1, progress);
  std::erase_if(reports, [&](const ReportFiles& report) {
    return std::ranges::none_of(report.files, [&](const ReportFile& file) {
      return file.location.parent().path == folder.path;
    });
  });
  return reports;
}

/// For a file that is read beside a profile, if there is one.
std::vector<ReportFiles> reports_of_companion(const ReportFile& file,
                                              const std::vector<FileInfo>& entries,
                                              const Progress& progress) {
  const Location folder = file.location.parent();
  std::vector<ReportFiles> reports = reports_with_files_in(folder, progress);
  std::erase_if(reports, [&](const ReportFiles& report) {
    return report.is_layer_log() || report.anchor_kind == file.kind;
  });
  const bool stands_alone =
      file.kind >= FileKind::SerializedGraph && std::ranges::none_of(reports, has_profile);
  if (reports.empty() || stands_alone) return {poplar_report_of(file, entries)};
  for (ReportFiles& report : reports) put_in_place(report, file);
  return reports;
}

/// Any file in a report's folder leads to that report.
std::vector<ReportFiles> reports_beside(const Location& file, const Progress& progress) {
  std::vector<ReportFiles> reports = reports_with_files_in(file.parent(), progress);
  for (ReportFiles& report : reports) {
    const auto is_named = [&](const ReportFile& part) { return part.location.path == file.path; };
    if (std::ranges::any_of(report.files, is_named)) continue;
    report.bystander = file;
    // A printout or a table of operators is read with the log.
    if (std::ranges::any_of(report.notes, is_named)) continue;
    report.warnings.push_back(file.display_path() + ": is no file of a report, so " +
                              report.anchor.name() + " beside it is read instead.");
  }
  return reports;
}

std::vector<ReportFiles> reports_of_file(const Location& file, const FileInfo& info,
                                         const Progress& progress) {
  const std::optional<FileKind> kind = kind_of_named(file, info);
  const ReportFile named{kind.value_or(FileKind::Profile), file, info};
  // A file can be readable in a folder that cannot be listed.
  const auto entries = Part<std::vector<FileInfo>>::from([&] { return file.parent().list(); });
  const std::vector<FileInfo> beside = entries ? *entries : std::vector<FileInfo>();
  if (kind == FileKind::Model) return {report_of_model(named, beside)};
  if (kind >= FileKind::CoreLog0) return {log_report_of(named, beside)};
  if (!kind && entries) {
    if (std::vector<ReportFiles> reports = reports_beside(file, progress); !reports.empty())
      return reports;
  }
  if (!kind) {
    if (auto report = report_of_printout({FileKind::Note, file, info}, beside)) return {*report};
  }
  if (!entries) return {poplar_report_of(named, {})};
  if (named.kind == FileKind::Profile) return {poplar_report_of(named, *entries)};
  return reports_of_companion(named, *entries, progress);
}

bool is_named_like_part(const std::string& name) {
  return kind_by_name(name) || kind_by_likeness(name) || log_kind_by_name(lower_case(name));
}

/// The reports in the archives that lie in a folder. One that cannot be read is a warning.
std::vector<ReportFiles> reports_in_archives(const Location& folder, const Progress& progress) {
  std::vector<ReportFiles> found;
  std::vector<Absence> failures;
  for (const FileInfo& entry : folder.list()) {
    if (entry.kind != FileInfo::Kind::Regular || !storage::is_archive_name(entry.name)) continue;
    try {
      std::ranges::move(find_reports(folder.child(entry.name), progress),
                        std::back_inserter(found));
    } catch (const Unavailable& error) {
      failures.push_back(error.absence());
    }
  }
  if (found.empty() && failures.size() == 1) throw Unavailable(failures.front());
  if (found.empty()) return found;
  for (const Absence& failure : failures) found.front().warnings.push_back(failure.message());
  found.front().unread_archives = std::move(failures);
  return found;
}

std::vector<ReportFiles> reports_at(const Location& start, const Progress& progress) {
  const std::optional<FileInfo> info = start.stat();
  if (!info)
    throw_unreadable(
        start.display_path(), "there is no such file or folder",
        start.is_remote()
            ? "Check the path. One without / in front starts in your home folder there."
            : "");
  if (info->kind != FileInfo::Kind::Folder) return reports_of_file(start, *info, progress);
  std::vector<ReportFiles> reports = search(start, deepest_search, progress);
  if (reports.empty()) reports = models_among(start, start.list());
  // Last, since an archive must be unpacked to be searched, and may be a data set.
  if (reports.empty() && !start.file_system->packed_in(start.path))
    reports = reports_in_archives(start, progress);
  if (reports.empty()) explain_no_report(start);
  return reports;
}

}  // namespace

const ReportFile* ReportFiles::find(FileKind kind) const {
  const auto found = std::ranges::find(files, kind, &ReportFile::kind);
  return found == files.end() ? nullptr : &*found;
}

bool ReportFiles::asks_about_model() const {
  if (!has_log()) return is_layer_log();
  const ReportFile* model = find(FileKind::Model);
  const auto is_bystander = [&](const ReportFile& note) {
    return bystander && note.location.path == bystander->path;
  };
  return (model != nullptr && named && named->path == model->location.path) ||
         std::ranges::any_of(notes, is_bystander);
}

std::vector<ReportFiles> find_reports(const Location& start, const Progress& progress) {
  const Interruption interruption(progress);
  const Location place = storage::unpacked_view(start, is_named_like_part);
  const std::optional<Absence> defect = storage::archive_defect(place);
  if (!defect) return reports_at(place, progress);
  const auto readable =
      Part<std::vector<ReportFiles>>::from([&] { return reports_at(place, progress); });
  if (!readable) throw Unavailable(*defect);
  std::vector<ReportFiles> reports = *readable;
  for (ReportFiles& report : reports)
    report.warnings.push_back(defect->message() + " The files before that place are read.");
  return reports;
}

Location unpacked(const Location& file) {
  return storage::unpacked_view(file, is_named_like_part);
}

bool holds_report(const std::vector<FileInfo>& entries) {
  return !logs_among({}, entries).empty() ||
         std::ranges::any_of(entries, [](const FileInfo& entry) {
           const std::optional<FileKind> kind = kind_by_name(entry.name);
           return entry.kind != FileInfo::Kind::Folder &&
                  (kind == FileKind::Profile || kind == FileKind::Trace);
         });
}

ReportFiles find_again(const ReportFiles& files, const Progress& progress) {
  if (files.is_layer_log()) {
    std::vector<std::pair<FileKind, Location>> logs;
    for (const ReportFile& file : files.files) {
      if (file.kind != FileKind::Model) logs.emplace_back(file.kind, file.location);
    }
    ReportFiles again = files.named_one_by_one ? report_of_logs(logs)
                                               : find_reports(files.anchor, progress).front();
    again.log_options = files.log_options;
    again.named = files.named;
    return again;
  }
  // Only a temporary profile is looked for under another name. The folder's report is not the one
  // that a copy was.
  const bool may_be_renamed = files.anchor.name().starts_with("profile_");
  std::vector<ReportFiles> reports =
      find_reports(may_be_renamed && !files.anchor.stat() ? files.folder : files.anchor, progress);
  const auto same_folder = std::ranges::find(
      reports, files.folder.path, [](const ReportFiles& report) { return report.folder.path; });
  if (same_folder == reports.end())
    throw_unreadable(files.anchor.display_path(), "is no longer there");
  for (const ReportFile& file : files.files) {
    if (!files.named || file.location.path != files.named->path) continue;
    if (const std::optional<FileInfo> info = file.location.stat())
      put_in_place(*same_folder, {file.kind, file.location, *info});
  }
  return *same_folder;
}

bool changed_on_disk(const ReportFiles& files) {
  try {
    const ReportFiles now = find_again(files);
    return files.journal.has_value() != now.journal.has_value() ||
           !std::ranges::equal(files.files, now.files, {}, &ReportFile::info, &ReportFile::info);
  } catch (const Unavailable&) {
    return true;
  }
}

}  // namespace tilescope
