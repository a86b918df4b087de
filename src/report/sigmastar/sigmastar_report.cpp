#include "tilescope/report/sigmastar_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/sigmastar/sigmastar.hpp"
#include "report/discovery/logs.hpp"
#include "report/lazy.hpp"
#include "report/open_files.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope {
namespace {

namespace sigmastar = formats::sigmastar;

struct OperatorList {
  std::string file;
  std::vector<std::string> types;
  /// Of a table that was found among the folder's text files.
  std::optional<Location> found_at;
};

OperatorList require_operators(const File& file) {
  OperatorList list{file.display_path(), sigmastar::read_operator_types(file)};
  if (list.types.empty())
    throw_unreadable(list.file,
                     "is neither a fixed.sim model nor a table with a row for each operator",
                     "Save the output of get_op_time_cost.py in its mode 'each'.");
  return list;
}

bool fits_a_core(const LayerLog& log, const OperatorList& list) {
  return std::ranges::any_of(log.cores, [&](const LayerLog::Core& core) {
    return log.layers_of(core.id).size() == list.types.size();
  });
}

OperatorList find_saved_table(const ReportFiles& files, const LayerLog& log) {
  const std::string model = model_name_of(files);
  std::vector<OperatorList> tables;
  for (const ReportFile& note : files.notes) {
    if (files.shares_folder && !note.info.name.starts_with(model.substr(0, model.find("_fixed"))))
      continue;
    const auto table =
        Part<OperatorList>::from([&] { return require_operators(*note.location.open()); });
    if (!table) continue;
    tables.push_back(*table);
    tables.back().found_at = note.location;
  }
  if (tables.empty())
    throw_not_captured(files.folder.display_path(), "has no operator types for these layers",
                       std::string(capture_advice(FileKind::Model)));
  const auto rest = std::ranges::stable_partition(
      tables, [&](const OperatorList& list) { return fits_a_core(log, list); });
  for (const OperatorList& other : std::span(tables.begin(), rest.begin())) {
    if (other.types != tables.front().types)
      throw_unreadable(files.folder.display_path(),
                       "has several tables of operators that could be this log's",
                       "Name one with --model.");
  }
  return tables.front();
}

/// Indexed by LayerId. The vendor renumbers layers by rules that are not known, so a list of
/// another length is not used.
std::vector<std::string> assign_types(const LayerLog& log, const OperatorList& list,
                                      std::vector<std::string>& warnings) {
  std::vector<std::string> types;
  for (const LayerLog::Core& core : log.cores) {
    const std::size_t count = log.layers_of(core.id).size();
    if (count == list.types.size()) {
      types.insert(types.end(), list.types.begin(), list.types.end());
      continue;
    }
    const std::string cause =
        fmt::format("has {}, but core {} ran {}, so their types are not known",
                    format_count(std::ssize(list.types), "operator"), core.id.value,
                    format_count(static_cast<std::int64_t>(count), "layer"));
    if (!fits_a_core(log, list))
      throw_unreadable(
          list.file, cause,
          "Check that it belongs to this model, and that the log holds one whole run.");
    warnings.push_back(list.file + ": " + cause + ".");
    types.resize(types.size() + count);
  }
  return types;
}

}  // namespace

struct SigmaStarReport::State {
  Lazy<LayerLog> layer_log;
  Lazy<std::vector<std::string>> layer_types;
  Lazy<std::vector<ModelPrintout>> printouts;
};

SigmaStarReport::SigmaStarReport(std::shared_ptr<OpenFiles> open)
    : open_(std::move(open)), state_(std::make_unique<State>()) {}

SigmaStarReport::~SigmaStarReport() = default;

FileState SigmaStarReport::sigmastar_file_state(FileKind kind, const Progress& progress) const {
  const std::string prefix = open_->handle(kind)->display_path() + ":";
  if (kind == FileKind::Model) layer_types(progress).require();
  if (kind == FileKind::CoreLog0 || kind == FileKind::CoreLog1 || kind == FileKind::LayerTimeline) {
    for (const std::string& warning : layer_log(progress)->warnings) {
      if (warning.starts_with(prefix)) return {FileState::Status::Partial, warning};
    }
  }
  return {};
}

const Part<LayerLog>& SigmaStarReport::layer_log(const Progress& progress) const {
  return state_->layer_log.get(progress, [&](const Progress& shared) {
    const LogOptions& options = open_->files().log_options;
    if (open_->files().report_kind() != ReportKind::SigmaStar)
      throw_not_captured(open_->files().folder.display_path(),
                         "has no layers: only SigmaStar logs do");
    if (open_->files().anchor_kind == FileKind::LayerTimeline) {
      LayerLog log = sigmastar::read_timeline_json(open_->file(FileKind::LayerTimeline), shared);
      log.frequency_mhz = options.frequency_mhz.value_or(log.frequency_mhz);
      return log;
    }
    if (open_->files().anchor_kind == FileKind::ControlLog)
      throw_not_captured(open_->files().anchor.display_path(),
                         "is the control log, which holds no layers",
                         "Copy the log that ends in _core0.bin from the board too.");
    if (std::ranges::count(known_chips(), options.chip) == 0)
      throw_unreadable(open_->files().anchor.display_path(), "does not say which chip wrote it",
                       "Choose the chip.");
    LayerLog log{.chip = options.chip,
                 .frequency_mhz = options.frequency_mhz.value_or(default_frequency_mhz)};
    const auto* printed = printouts(shared).get();
    for (const auto& [kind, core] :
         {std::pair(FileKind::CoreLog0, CoreId{0}), {FileKind::CoreLog1, CoreId{1}}}) {
      if (open_->files().find(kind) == nullptr) continue;
      try {
        sigmastar::read_core_log(
            open_->file(kind), core,
            printed != nullptr ? printed->front().log_buffer_bytes : std::nullopt, log, shared);
      } catch (const Unavailable& error) {
        const bool other_core =
            !log.cores.empty() ||
            (core.value == 0 && open_->files().find(FileKind::CoreLog1) != nullptr);
        if (!other_core) throw;
        log.warnings.emplace_back(error.what());
        log.defect = error.absence();
      }
    }
    return open_->noting_warnings(std::move(log));
  });
}

const Part<std::vector<std::string>>& SigmaStarReport::layer_types(const Progress& progress) const {
  const LayerLog* log = layer_log(progress).get();
  const auto& part = state_->layer_types.get(progress, [&](const Progress& shared) {
    layer_log(shared).require();
    OperatorList list;
    if (const std::optional<Location>& named = open_->files().log_options.operators) {
      list = require_operators(*named->open());
      open_->note_read(*named);
    } else {
      list = open_->files().find(FileKind::Model) != nullptr
                 ? require_operators(open_->file(FileKind::Model))
                 : find_saved_table(open_->files(), *log);
    }
    if (list.found_at) open_->note_read(*list.found_at);
    std::vector<std::string> warnings;
    std::vector<std::string> types = assign_types(*log, list, warnings);
    open_->warn(warnings);
    return types;
  });
  if (log != nullptr && !part && part.absence().kind == Absence::Kind::Unreadable)
    open_->warn({part.absence().message()});
  return part;
}

const Part<std::vector<ModelPrintout>>& SigmaStarReport::printouts(const Progress& progress) const {
  return state_->printouts.get(progress, [&](const Progress& shared) {
    std::vector<Location> named = open_->files().log_options.printouts;
    const std::size_t asked_for = named.size();
    for (const ReportFile& note : open_->files().notes) {
      if (std::ranges::count(named, note.location.path, &Location::path) == 0)
        named.push_back(note.location);
    }
    std::vector<ModelPrintout> models;
    for (std::size_t i = 0; i < named.size(); ++i) {
      shared.throw_if_cancelled();
      const auto read = Part<std::vector<ModelPrintout>>::from([&] {
        std::vector<ModelPrintout> found = sigmastar::read_printout(*named[i].open());
        if (found.empty())
          throw_unreadable(named[i].display_path(),
                           "is no printout of the board or of show_img_info.py");
        return found;
      });
      if (read) {
        models.insert(models.end(), read->begin(), read->end());
        open_->note_read(named[i]);
      }
      if (!read && i < asked_for) open_->warn({read.absence().message()});
    }
    if (models.empty())
      throw_not_captured(open_->files().folder.display_path(), "has no printout",
                         std::string(capture_advice(FileKind::Note)));
    std::ranges::stable_partition(
        models, [own = model_name_of(open_->files())](const ModelPrintout& model) {
          return model.model.ends_with(own);
        });
    return models;
  });
}

}  // namespace tilescope
