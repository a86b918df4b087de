#include "tilescope/report/discovery.hpp"

#include <algorithm>
#include <array>
#include <deque>

#include "report/log_discovery.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"
#include "tilescope/storage/interruption.hpp"

namespace tilescope {
namespace {

constexpr int deepest_search = 4;
constexpr std::size_t most_folders = 2000;

struct KindInfo {
  std::string_view name;
  std::string_view advice;
};

constexpr std::array file_kinds{
    FileKind::Profile,   FileKind::DebugInfo,  FileKind::Framework,
    FileKind::App,       FileKind::Archive,    FileKind::SerializedGraph,
    FileKind::TensorMap, FileKind::Trace,      FileKind::CoreLog0,
    FileKind::CoreLog1,  FileKind::ControlLog, FileKind::LayerTimeline,
    FileKind::Model,     FileKind::Note};

/// Indexed by FileKind.
constexpr std::array<KindInfo, file_kinds.size()> kind_info{{
    {"profile.pop", R"(Run the program with POPLAR_ENGINE_OPTIONS='{"autoReport.all":"true"}'.)"},
    {"debug.cbor",
     "Capture the report with the engine option autoReport.outputDebugInfo set to true."},
    {"framework.json",
     "Frameworks such as TensorFlow write it when autoReport.all is true; plain Poplar does not."},
    {"app.json",
     "The application can write any JSON that it wants to keep to app.json in the report's "
     "folder."},
    {"archive.a",
     "Capture the report with the engine option autoReport.outputArchive set to true."},
    {"serialized_graph.capnp",
     "Capture the report with the engine option autoReport.outputSerializedGraph set to true."},
    {"tensor_map.json",
     "Only TensorFlow writes it, with --tensor_map_file_path in TF_POPLAR_FLAGS."},
    {"execution.json", "Only older SDKs write it; newer ones keep the run in profile.pop."},
    {"*_core0.bin", "On the board, run prog_dla_dla_show_img_info -m MODEL --ipu_log DIR."},
    {"*_core1.bin", "Only a chip with two cores writes it."},
    {"*_corectrl0.bin", "The board writes it beside the logs. It holds no layers."},
    {"timeline JSON", "The vendor's performance_timeline.py writes it. The logs hold more."},
    {"fixed.sim",
     "Put the model's fixed.sim, or the table that get_op_time_cost.py prints for each operator, "
     "in the folder, or name it with --model."},
    {"printouts",
     "Save the output of the board or of show_img_info.py as a .txt file in the folder, or name it "
     "with --printout."},
}};

std::optional<FileKind> kind_of(std::string_view written) {
  // Some file systems and archivers change the case of names.
  const std::string name = lower_case(written);
  // "._name" is the resource fork that macOS leaves beside a copied file.
  if (name.starts_with("._")) return std::nullopt;
  if (name.ends_with(".pop")) return FileKind::Profile;
  if (name.ends_with(".tensor_map.json")) return FileKind::TensorMap;
  if (name.ends_with(".execute_report.json")) return FileKind::Trace;
  if (name == "serialized_graph.json") return FileKind::SerializedGraph;
  const auto* found = std::ranges::find(file_kinds, name, usual_name);
  return found == file_kinds.end() || *found >= FileKind::CoreLog0 ? std::nullopt
                                                                   : std::optional(*found);
}

/// One folder's report files. Within a kind they are in order of name.
std::vector<ReportFile> report_files(const Location& folder, const std::vector<FileInfo>& entries) {
  std::vector<ReportFile> files;
  for (const FileInfo& entry : entries) {
    const std::optional<FileKind> kind = kind_of(entry.name);
    if (kind && entry.kind != FileInfo::Kind::Folder)
      files.push_back({*kind, folder.child(entry.name), entry});
  }
  std::ranges::stable_sort(files, {}, &ReportFile::kind);
  return files;
}

std::vector<ReportFile> of_kind(std::vector<ReportFile> files, FileKind kind) {
  std::erase_if(files, [kind](const ReportFile& file) { return file.kind != kind; });
  return files;
}

/// TensorFlow's flat files are named <cluster>.execute_report.json and <cluster>.tensor_map.json.
std::string_view cluster_of(const ReportFile& file) {
  const std::string_view name = file.info.name;
  const std::size_t dot = name.substr(0, name.rfind('.')).rfind('.');
  return file.kind >= FileKind::TensorMap && dot != std::string_view::npos ? name.substr(0, dot)
                                                                           : std::string_view();
}

ReportFiles assemble(const ReportFile& anchor, const std::vector<ReportFile>& neighbours) {
  ReportFiles report{anchor.location.parent(), {}, anchor.location, anchor.kind, {anchor}, {}};

  for (const ReportFile& file : neighbours) {
    const bool of_other_cluster =
        !cluster_of(file).empty() && cluster_of(file) != cluster_of(anchor) &&
        (!cluster_of(anchor).empty() || of_kind(neighbours, file.kind).size() > 1);
    const bool ambiguous = file.kind == FileKind::Profile || of_other_cluster;
    if (!ambiguous && report.find(file.kind) == nullptr) report.files.push_back(file);
  }
  report.title = report.folder.name();
  if (report.title == "training" || report.title == "inference") {
    // PopTorch writes these files one folder above the profile.
    const Location above = report.folder.parent();
    report.title = above.name() + "/" + report.title;
    for (const FileKind kind : {FileKind::DebugInfo, FileKind::Framework, FileKind::App}) {
      if (report.find(kind) != nullptr) continue;
      const Location location = above.child(usual_name(kind));
      if (const auto info = location.stat()) report.files.push_back({kind, location, *info});
    }
  }
  std::ranges::sort(report.files, {}, &ReportFile::kind);
  if (anchor.kind == FileKind::Profile && anchor.info.name.starts_with("profile_")) {
    report.warnings.push_back(
        anchor.location.display_path() +
        ": has a temporary name, so the program was killed or is still running.");
  }
  return report;
}

/// The reports whose files are directly in one folder.
std::vector<ReportFiles> reports_among(const std::vector<ReportFile>& files) {
  std::vector<ReportFile> anchors = of_kind(files, FileKind::Profile);
  const auto finished = std::ranges::find(anchors, usual_name(FileKind::Profile),
                                          [](const ReportFile& file) { return file.info.name; });
  if (finished != anchors.end()) {
    ReportFiles report = assemble(*finished, files);
    if (anchors.size() > 1) {
      report.warnings.push_back(
          report.folder.display_path() +
          ": has other .pop files beside profile.pop. Name one to open it instead.");
    }
    return {report};
  }
  if (anchors.empty()) anchors = of_kind(files, FileKind::Trace);
  if (anchors.empty()) anchors = of_kind(files, FileKind::TensorMap);
  // framework.json and app.json alone are no report: other programs use those names too.
  const auto substantial = std::ranges::find_if(files, [](const ReportFile& file) {
    return file.kind != FileKind::Framework && file.kind != FileKind::App;
  });
  if (anchors.empty() && substantial != files.end()) anchors = {*substantial};
  std::vector<ReportFiles> reports;
  for (const ReportFile& anchor : anchors) {
    reports.push_back(assemble(anchor, files));
    if (anchors.size() > 1) reports.back().title += "/" + anchor.info.name;
  }
  return reports;
}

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
    std::vector<ReportFiles> here = reports_among(report_files(folder, entries));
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

  // A debug.cbor above training/ belongs to that report, and is not one by itself. A report
  // reached again through a link is listed once.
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
                   "the folders below",
                   std::string(capture_advice(FileKind::Profile)));
}

std::vector<ReportFiles> reports_of_file(const Location& file, const FileInfo& info,
                                         const Progress& progress) {
  if (std::optional<ReportFiles> log =
          kind_of(info.name) ? std::nullopt : log_report_of(file, info))
    return {std::move(*log)};
  std::vector<ReportFile> neighbours;
  try {
    neighbours = report_files(file.parent(), file.parent().list());
  } catch (const Unavailable&) {
    // A file can be readable in a folder that cannot be listed.
    return {assemble({kind_of(info.name).value_or(FileKind::Profile), file, info}, {})};
  }
  std::optional<FileKind> kind = kind_of(info.name);
  // A copy such as profile.pop.old is meant itself, and not the profile beside it.
  if (info.name.find(".pop.") != std::string::npos) kind = FileKind::Profile;
  if (kind != FileKind::Profile) {
    std::vector<ReportFiles> reports = search(file.parent(), 1, progress);
    std::erase_if(reports, [&](const ReportFiles& report) {
      const ReportFile* own = kind ? report.find(*kind) : nullptr;
      return report.folder.path != file.parent().path &&
             (own == nullptr || own->location.path != file.path);
    });
    const bool is_chosen_form = kind >= FileKind::SerializedGraph;
    if (is_chosen_form && !std::ranges::any_of(reports, has_profile))
      return {assemble({*kind, file, info}, neighbours)};
    if (!reports.empty()) return reports;
  }
  // Anything else is tried as a profile, whose reader says what the file is instead.
  if (!kind && info.name.ends_with(".capnp")) kind = FileKind::SerializedGraph;
  if (!kind && info.name.ends_with(".a")) kind = FileKind::Archive;
  return {assemble({kind.value_or(FileKind::Profile), file, info}, neighbours)};
}

}  // namespace

std::string_view usual_name(FileKind kind) {
  return kind_info.at(static_cast<std::size_t>(kind)).name;
}

std::string_view capture_advice(FileKind kind) {
  return kind_info.at(static_cast<std::size_t>(kind)).advice;
}

std::span<const FileKind> all_file_kinds() {
  return file_kinds;
}

const ReportFile* ReportFiles::find(FileKind kind) const {
  const auto found = std::ranges::find(files, kind, &ReportFile::kind);
  return found == files.end() ? nullptr : &*found;
}

std::vector<ReportFiles> find_reports(const Location& start, const Progress& progress) {
  const Interruption interruption(progress);
  const std::optional<FileInfo> info = start.stat();
  if (!info)
    throw_unreadable(
        start.display_path(), "there is no such file or folder",
        start.is_remote()
            ? "Check the path. One without / in front starts in your home folder there."
            : "");
  if (info->kind != FileInfo::Kind::Folder) return reports_of_file(start, *info, progress);
  std::vector<ReportFiles> reports = search(start, deepest_search, progress);
  if (reports.empty()) explain_no_report(start);
  return reports;
}

bool holds_report(const std::vector<FileInfo>& entries) {
  return !logs_among({}, entries).empty() ||
         std::ranges::any_of(entries, [](const FileInfo& entry) {
           const std::optional<FileKind> kind = kind_of(entry.name);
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
    return again;
  }
  std::vector<ReportFiles> reports =
      find_reports(files.anchor.stat() ? files.anchor : files.folder, progress);
  const auto same_folder = std::ranges::find(
      reports, files.folder.path, [](const ReportFiles& report) { return report.folder.path; });
  if (same_folder == reports.end())
    throw_unreadable(files.anchor.display_path(), "is no longer there");
  return *same_folder;
}

bool changed_on_disk(const ReportFiles& files) {
  try {
    return !std::ranges::equal(files.files, find_again(files).files, {}, &ReportFile::info,
                               &ReportFile::info);
  } catch (const Unavailable&) {
    return true;
  }
}

}  // namespace tilescope
