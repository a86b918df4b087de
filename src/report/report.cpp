#include "tilescope/report/report.hpp"

#include <array>
#include "report/lazy.hpp"
#include "report/open_files.hpp"
#include "tilescope/core/parallel.hpp"
#include "tilescope/storage/interruption.hpp"

namespace tilescope {

std::string_view to_string(FileState::Status status) {
  constexpr std::array<std::string_view, 4> names{"present", "partial", "unreadable", "absent"};
  return names.at(static_cast<std::size_t>(status));
}

struct Report::State {
  std::shared_ptr<OpenFiles> open;
  std::mutex derived_mutex;
  std::map<std::pair<std::type_index, std::string>, std::shared_ptr<Lazy<Erased>>> derived;
};

Report::Report(ReportFiles files, const Progress& progress)
    : Report(std::make_shared<OpenFiles>(std::move(files), progress), progress) {}

Report::Report(const std::shared_ptr<OpenFiles>& open, const Progress& progress)
    : PoplarReport(open, progress), SigmaStarReport(open), state_(std::make_unique<State>()) {
  const Interruption interruption(progress);
  state_->open = open;
  const FileState debug_info = file_state(FileKind::DebugInfo, progress);
  if (debug_info.status == FileState::Status::Partial ||
      debug_info.status == FileState::Status::Unreadable)
    open->warn({debug_info.note});
}

Report::Report(const Report& whole, Lighter lighter)
    : PoplarReport(whole, lighter),
      SigmaStarReport(whole.state_->open),
      state_(std::make_unique<State>()) {
  state_->open = whole.state_->open;
}

Report::~Report() = default;

const ReportFiles& Report::files() const {
  return state_->open->files();
}

std::vector<Location> Report::files_read() const {
  return state_->open->files_read();
}

void Report::require_unchanged() const {
  state_->open->require_unchanged();
}

std::vector<std::string> Report::warnings() const {
  return state_->open->warnings();
}

FileState Report::file_state(FileKind kind, const Progress& progress) const {
  if (files().find(kind) == nullptr)
    return {FileState::Status::Absent, std::string(capture_advice(kind))};
  try {
    if (report_kind_of(kind) == ReportKind::SigmaStar) return sigmastar_file_state(kind, progress);
    return poplar_file_state(kind, progress);
  } catch (const Unavailable& error) {
    return {FileState::Status::Unreadable, error.what()};
  }
}

Report::Erased Report::derived(std::type_index type, const std::string& key,
                               const Progress& progress,
                               const std::function<Erased(const Progress&)>& make) const {
  std::unique_lock lock(state_->derived_mutex);
  const std::shared_ptr<Lazy<Erased>> result =
      state_->derived.try_emplace({type, key}, std::make_shared<Lazy<Erased>>()).first->second;
  lock.unlock();
  return *result->get(progress, make);
}

void Report::forget_derived(std::type_index type) const {
  const std::scoped_lock lock(state_->derived_mutex);
  std::erase_if(state_->derived, [type](const auto& entry) { return entry.first.first == type; });
}

std::unique_ptr<const Report> Report::unloaded_copy_without_pieces(const Progress& progress) const {
  std::unique_ptr<Report> copy(new Report(state_->open, progress));
  copy->keep_no_pieces();
  return copy;
}

std::unique_ptr<const Report> Report::lighter_copy() const {
  return std::unique_ptr<const Report>(new Report(*this, Lighter()));
}

bool Report::is_indexed() const {
  return index().is_complete();
}

void Report::load_together(const std::vector<Load>& loads, const Progress& progress) const {
  const Progress silent(progress.stop_token());
  for_each_in_parallel(loads.size(), {}, progress, [&](std::size_t worker, std::size_t index) {
    LoadNotes unheard;
    const LoadNotes::Taking taking(unheard);
    try {
      loads[index](*this, worker == 0 ? progress : silent);
    } catch (const Unavailable&) {
      return;
    }
  });
}

ReportIndex& Report::index() const {
  return state_->open->index();
}

}  // namespace tilescope
