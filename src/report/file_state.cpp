#include "formats/debug_info/debug_info.hpp"
#include "formats/file_checks.hpp"
#include "report/report_state.hpp"

namespace tilescope {

std::string_view to_string(FileState::Status status) {
  constexpr std::array<std::string_view, 4> names{"present", "partial", "unreadable", "absent"};
  return names.at(static_cast<std::size_t>(status));
}

FileState Report::file_state(FileKind kind, const Progress& progress) const {
  using Status = FileState::Status;
  if (files().find(kind) == nullptr) return {Status::Absent, std::string(capture_advice(kind))};
  try {
    const File& file = state_->file(kind);
    formats::reject_placeholder(file, file.read_string(0, 32));
    if (kind == FileKind::Profile) {
      target().require();
      if (state_->profile->claimed_size_bytes > file.size_bytes())
        return {Status::Partial, "It is cut short."};
    } else if (kind == FileKind::DebugInfo) {
      if (const Part<DebugContexts>* contexts = state_->debug_contexts.peek()) {
        if (!(*contexts)->warnings.empty()) return {Status::Partial, (*contexts)->warnings.front()};
      } else if (const auto warning = formats::debug_info::find_cut(file)) {
        return {Status::Partial, *warning};
      }
    } else if (kind == FileKind::Framework) {
      framework_info(progress).require();
    } else if (kind == FileKind::App) {
      app_info(progress).require();
    }
    return {};
  } catch (const Unavailable& error) {
    return {Status::Unreadable, error.what()};
  }
}

}  // namespace tilescope
