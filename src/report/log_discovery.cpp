#include "report/log_discovery.hpp"

#include <algorithm>
#include <map>

#include "formats/sigmastar/sigmastar.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

/// Files are told by their contents only up to this many in a folder.
constexpr std::size_t most_sniffed = 32;

struct LogName {
  FileKind kind;
  std::string model;
};

std::optional<LogName> parse_log_name(const std::string& name) {
  const std::string lower = lower_case(name);
  for (const auto& [ending, kind] :
       {std::pair<std::string_view, FileKind>("corectrl0.bin", FileKind::ControlLog),
        {"core0.bin", FileKind::CoreLog0},
        {"core1.bin", FileKind::CoreLog1},
        {"ctrl0.bin", FileKind::CoreLog0}}) {
    if (!lower.ends_with(ending) || lower.starts_with("._")) continue;
    std::string_view stem = std::string_view(lower).substr(0, lower.size() - ending.size());
    if (!stem.empty() && !stem.ends_with('_')) continue;
    for (const std::string_view part : {"_", "log", "_"})
      stem.remove_suffix(stem.ends_with(part) ? part.size() : 0);
    return LogName{kind, name.substr(0, stem.size())};
  }
  return std::nullopt;
}

std::vector<FileInfo> list_if_possible(const Location& folder) {
  try {
    return folder.list();
  } catch (const Unavailable&) {
    return {};
  }
}

bool is_note(const FileInfo& entry) {
  const std::string name = lower_case(entry.name);
  return entry.kind == FileInfo::Kind::Regular && !name.starts_with('.') &&
         (name.ends_with(".txt") || name.ends_with(".log") || name.ends_with(".out") ||
          name.ends_with(".cap") || name.find('.') == std::string::npos);
}

/// With several models in the folder, a model or a table is taken only if its name says whose it
/// is.
ReportFiles assemble(std::vector<ReportFile> files, const std::vector<FileInfo>& entries,
                     bool alone) {
  std::ranges::stable_sort(files, {}, &ReportFile::kind);
  const ReportFile anchor = files.front();
  ReportFiles report{anchor.location.parent(), {}, anchor.location, anchor.kind,
                     std::move(files),         {}};
  const std::string model = model_name_of(report);
  report.title = report.folder.name() + (alone ? "" : "/" + model);
  report.shares_folder = !alone;
  std::vector<FileInfo> models;
  for (const FileInfo& entry : entries) {
    if (is_note(entry) && report.notes.size() < most_sniffed)
      report.notes.push_back({FileKind::Note, report.folder.child(entry.name), entry});
    if (entry.name.ends_with(".sim") && !entry.name.ends_with("float.sim") &&
        entry.kind == FileInfo::Kind::Regular)
      models.push_back(entry);
  }
  // The toolchain names the image after the model: x_fixed.sim gives x_fixed.sim_sgsimg.img.
  if (!alone || models.size() > 1)
    std::erase_if(models, [&](const FileInfo& entry) {
      return !model.starts_with(entry.name) && entry.name != model + "_fixed.sim";
    });
  if (models.size() == 1)
    report.files.push_back(
        {FileKind::Model, report.folder.child(models.front().name), models.front()});
  return report;
}

bool is_timeline(const Location& file, const FileInfo& info) {
  try {
    return info.kind == FileInfo::Kind::Regular && lower_case(info.name).ends_with(".json") &&
           formats::sigmastar::is_timeline_json(*file.open());
  } catch (const Unavailable&) {
    return false;
  }
}

}  // namespace

std::string model_name_of(const ReportFiles& report) {
  const std::optional<LogName> name = parse_log_name(report.anchor.name());
  return name ? name->model : report.anchor.name();
}

std::vector<ReportFiles> logs_among(const Location& folder, const std::vector<FileInfo>& entries) {
  std::map<std::string, std::vector<ReportFile>> by_model;
  for (const FileInfo& entry : entries) {
    const std::optional<LogName> name = parse_log_name(entry.name);
    if (name && entry.kind != FileInfo::Kind::Folder &&
        std::ranges::count(by_model[name->model], name->kind, &ReportFile::kind) == 0)
      by_model[name->model].push_back({name->kind, folder.child(entry.name), entry});
  }
  std::vector<ReportFiles> reports;
  reports.reserve(by_model.size());
  for (const auto& [model, files] : by_model)
    reports.push_back(assemble(files, entries, by_model.size() == 1));
  return reports;
}

std::vector<ReportFiles> timelines_among(const Location& folder,
                                         const std::vector<FileInfo>& entries) {
  std::vector<ReportFile> found;
  std::size_t sniffed = 0;
  for (const FileInfo& entry : entries) {
    if (lower_case(entry.name).ends_with(".json") && sniffed++ < most_sniffed &&
        is_timeline(folder.child(entry.name), entry))
      found.push_back({FileKind::LayerTimeline, folder.child(entry.name), entry});
  }
  std::vector<ReportFiles> reports;
  reports.reserve(found.size());
  for (const ReportFile& file : found)
    reports.push_back(assemble({file}, entries, found.size() == 1));
  return reports;
}

std::optional<ReportFiles> log_report_of(const Location& file, const FileInfo& info) {
  if (is_timeline(file, info))
    return assemble({{FileKind::LayerTimeline, file, info}}, list_if_possible(file.parent()), true);
  const std::optional<LogName> name = parse_log_name(info.name);
  if (!name) return std::nullopt;
  for (ReportFiles& report : logs_among(file.parent(), list_if_possible(file.parent()))) {
    if (const ReportFile* own = report.find(name->kind);
        own != nullptr && own->info.name == info.name)
      return std::move(report);
  }
  return assemble({{name->kind, file, info}}, {}, true);
}

ReportFiles report_of_logs(const std::vector<std::pair<FileKind, Location>>& logs) {
  std::vector<ReportFile> files;
  for (const auto& [kind, location] : logs) {
    const std::optional<FileInfo> info = location.stat();
    if (!info) throw_unreadable(location.display_path(), "there is no such file");
    files.push_back({kind, location, *info});
  }
  const Location folder = logs.at(0).second.parent();
  const std::vector<FileInfo> entries = list_if_possible(folder);
  ReportFiles report = assemble(std::move(files), entries, logs_among(folder, entries).size() <= 1);
  report.named_one_by_one = true;
  return report;
}

}  // namespace tilescope
