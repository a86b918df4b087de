#include "tilescope/report/report.hpp"

#include <algorithm>

#include "formats/profile/compilation.hpp"
#include "formats/profile/relations/diagnose.hpp"
#include "report/report_state.hpp"

namespace tilescope {

namespace profile = formats::profile;

void Report::State::warn(const std::vector<std::string>& more) {
  const std::scoped_lock lock(warnings_mutex);
  for (const std::string& warning : more) {
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
  }
}

const File& Report::State::file(FileKind kind) {
  const File& opened = **handles.at(kind);
  note_read(files.find(kind)->location);
  return opened;
}

void Report::State::note_read(const Location& location) {
  const std::scoped_lock lock(files_read_mutex);
  if (std::ranges::count(files_read, location.path, &Location::path) == 0)
    files_read.push_back(location);
}

Report::Report(ReportFiles files, const Progress& progress) : state_(std::make_unique<State>()) {
  const Interruption interruption(progress);
  State& state = *state_;
  state.files = std::move(files);
  state.warn(state.files.warnings);
  for (const FileKind kind : all_file_kinds()) {
    state.handles[kind] = Part<std::shared_ptr<const File>>::from([&] {
      if (const ReportFile* file = state.files.find(kind)) return file->location.open();
      if (state.files.is_layer_log())
        throw_not_captured(state.files.anchor.display_path(),
                           "is a SigmaStar log, which records only layers and their times");
      throw_not_captured(state.files.folder.display_path(),
                         "has no " + std::string(usual_name(kind)),
                         std::string(capture_advice(kind)));
    });
  }
  state.profile = Part<profile::Profile>::from([&] {
    state.file(FileKind::Profile);
    return profile::open_profile(*state.handles[FileKind::Profile], progress);
  });
  state.provenance = Part<Provenance>::from([&] { return state.profile->provenance; });
  state.target = Part<Target>::from([&] { return *state.profile->target; });
  if (state.profile) state.warn(state.profile->warnings);
  const FileState debug_info = file_state(FileKind::DebugInfo, progress);
  if (debug_info.status == FileState::Status::Partial ||
      debug_info.status == FileState::Status::Unreadable)
    state.warn({debug_info.note});
}

Report::~Report() = default;

const ReportFiles& Report::files() const {
  return state_->files;
}

std::vector<Location> Report::files_read() const {
  const std::scoped_lock lock(state_->files_read_mutex);
  return state_->files_read;
}

std::vector<std::string> Report::warnings() const {
  const std::scoped_lock lock(state_->warnings_mutex);
  return state_->warnings;
}

const Part<Provenance>& Report::provenance() const {
  return state_->provenance;
}

bool Report::synthetic() const {
  return provenance() && provenance()->synthetic;
}

const Part<Target>& Report::target() const {
  return state_->target;
}

const Part<GraphCounts>& Report::graph_counts(const Progress& progress) const {
  return state_->load(state_->graph_counts, progress, profile::read_graph_counts);
}

const Part<std::vector<Option>>& Report::engine_options(const Progress& progress) const {
  return state_->load(state_->engine_options, progress, profile::read_engine_options);
}

const Part<std::vector<Option>>& Report::target_options(const Progress& progress) const {
  return state_->load(state_->target_options, progress, profile::read_target_options);
}

const Part<std::vector<CompilerPhase>>& Report::compiler_phases(const Progress& progress) const {
  return state_->load(state_->compiler_phases, progress, profile::read_compiler_phases);
}

Report::Erased Report::derived(std::type_index type, const std::string& key,
                               const Progress& progress,
                               const std::function<Erased(const Progress&)>& make) const {
  std::unique_lock lock(state_->derived_mutex);
  Lazy<Erased>& result = state_->derived[{type, key}];
  lock.unlock();
  return *result.get(progress, make);
}

Part<Diagnosis> Report::diagnose(const Progress& progress) const {
  return Part<Diagnosis>::from(state_->reading(progress, [&](profile::Reader& reader) {
    target().require();
    return profile::diagnose(reader, debug_contexts(progress));
  }));
}

}  // namespace tilescope
