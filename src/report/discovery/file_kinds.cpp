#include "report/discovery/file_kinds.hpp"

#include <algorithm>
#include <array>

#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

using formats::Content;

struct KindInfo {
  FileKind kind;
  ReportKind report = ReportKind::Poplar;
  std::string_view usual_name;
  /// Any name that ends so is of this kind too.
  std::string_view ending;
  /// A name that has one of these is a renamed file of this kind.
  std::array<std::string_view, 2> likenesses;
  std::optional<Content> content;
  std::string_view advice;
};

/// Indexed by FileKind.
constexpr auto kinds = std::to_array<KindInfo>({
    {.kind = FileKind::Profile,
     .usual_name = "profile.pop",
     .ending = ".pop",
     .likenesses = {".pop"},
     .content = Content::Database,
     .advice = R"(Run the program with POPLAR_ENGINE_OPTIONS='{"autoReport.all":"true"}'.)"},
    {.kind = FileKind::DebugInfo,
     .usual_name = "debug.cbor",
     .likenesses = {".cbor"},
     .content = Content::DebugInfo,
     .advice = "Capture the report with the engine option autoReport.outputDebugInfo set to true."},
    {.kind = FileKind::Framework,
     .usual_name = "framework.json",
     .advice = "Frameworks such as TensorFlow write it when autoReport.all is true; plain Poplar "
               "does not."},
    {.kind = FileKind::App,
     .usual_name = "app.json",
     .advice = "The application can write any JSON that it wants to keep to app.json in the "
               "report's folder."},
    {.kind = FileKind::Archive,
     .usual_name = "archive.a",
     .likenesses = {"archive.a"},
     .content = Content::Archive,
     .advice = "Capture the report with the engine option autoReport.outputArchive set to true."},
    {.kind = FileKind::SerializedGraph,
     .usual_name = "serialized_graph.capnp",
     .ending = "serialized_graph.json",
     .likenesses = {".capnp", "serialized_graph"},
     .content = Content::SerializedGraph,
     .advice = "Capture the report with the engine option autoReport.outputSerializedGraph set to "
               "true."},
    {.kind = FileKind::TensorMap,
     .usual_name = "tensor_map.json",
     .ending = ".tensor_map.json",
     .likenesses = {"tensor_map"},
     .content = Content::TensorMap,
     .advice = "Only TensorFlow writes it, with --tensor_map_file_path in TF_POPLAR_FLAGS."},
    {.kind = FileKind::Trace,
     .usual_name = "execution.json",
     .ending = ".execute_report.json",
     .likenesses = {"execution", "execute_report"},
     .content = Content::Trace,
     .advice = "Only older SDKs write it; newer ones keep the run in profile.pop."},
    {.kind = FileKind::CoreLog0,
     .report = ReportKind::SigmaStar,
     .usual_name = "*_core0.bin",
     .content = Content::CoreLog,
     .advice = "On the board, run prog_dla_dla_show_img_info -m MODEL --ipu_log DIR."},
    {.kind = FileKind::CoreLog1,
     .report = ReportKind::SigmaStar,
     .usual_name = "*_core1.bin",
     .advice = "Only a chip with two cores writes it."},
    {.kind = FileKind::ControlLog,
     .report = ReportKind::SigmaStar,
     .usual_name = "*_corectrl0.bin",
     .advice = "The board writes it beside the logs. It holds no layers."},
    {.kind = FileKind::LayerTimeline,
     .report = ReportKind::SigmaStar,
     .usual_name = "timeline JSON",
     .content = Content::LayerTimeline,
     .advice = "The vendor's performance_timeline.py writes it. The logs hold more."},
    {.kind = FileKind::Model,
     .report = ReportKind::SigmaStar,
     .usual_name = "fixed.sim",
     .content = Content::Model,
     .advice =
         "Put the model (the .img that the log is named after, or its fixed.sim) in the "
         "folder, or name it with --model. The table that get_op_time_cost.py prints for each "
         "operator gives the types too."},
    {.kind = FileKind::Note,
     .report = ReportKind::SigmaStar,
     .usual_name = "printouts",
     .advice = "Save the output of the board or of show_img_info.py as a .txt file in the folder, "
               "or name it with --printout."},
});

const KindInfo& info_of(FileKind kind) {
  return kinds.at(static_cast<std::size_t>(kind));
}

/// "profile" and ".pop"
std::pair<std::string_view, std::string_view> stem_and_extension(FileKind kind) {
  const std::string_view name = usual_name(kind);
  const std::size_t dot = std::min(name.find('.'), name.size());
  return {name.substr(0, dot), name.substr(dot)};
}

}  // namespace

std::string_view usual_name(FileKind kind) {
  return info_of(kind).usual_name;
}

ReportKind report_kind_of(FileKind kind) {
  return kinds.at(static_cast<std::size_t>(kind)).report;
}

std::string_view capture_advice(FileKind kind) {
  return info_of(kind).advice;
}

std::span<const FileKind> all_file_kinds() {
  static constexpr auto all = [] {
    std::array<FileKind, kinds.size()> list{};
    std::ranges::transform(kinds, list.begin(), &KindInfo::kind);
    return list;
  }();
  return all;
}

std::optional<FileKind> kind_by_name(std::string_view name) {
  // Some file systems and archivers change the case of names.
  const std::string lower = lower_case(name);
  // "._name" is the resource fork that macOS leaves beside a copied file.
  if (lower.starts_with("._")) return std::nullopt;
  for (const KindInfo& info : kinds) {
    if (info.kind >= FileKind::CoreLog0) break;
    if (lower == info.usual_name || (!info.ending.empty() && lower.ends_with(info.ending)))
      return info.kind;
  }
  return std::nullopt;
}

std::optional<FileKind> kind_by_likeness(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const KindInfo& info : kinds) {
    for (const std::string_view likeness : info.likenesses) {
      if (likeness.empty() || lower.find(likeness) == std::string::npos) continue;
      // "execution.log" is no copy of "execution.json".
      const bool is_word = likeness.find('.') == std::string_view::npos;
      if (!is_word || lower.find(".json") != std::string::npos) return info.kind;
    }
  }
  return std::nullopt;
}

std::optional<FileKind> kind_by_content(Content content) {
  const auto* found = std::ranges::find(kinds, content, &KindInfo::content);
  if (found == kinds.end()) return std::nullopt;
  return found->kind;
}

std::string name_renamed_alike(std::string_view name, FileKind kind, FileKind other) {
  const auto [stem, extension] = stem_and_extension(kind);
  const auto [other_stem, other_extension] = stem_and_extension(other);
  const std::size_t stem_at = name.find(stem);
  const std::size_t extension_at = name.find(extension, stem_at);
  if (extension_at == std::string_view::npos) return {};
  return std::string(name)
      .replace(extension_at, extension.size(), other_extension)
      .replace(stem_at, stem.size(), other_stem);
}

}  // namespace tilescope
