#include "tilescope/analysis/sources.hpp"

#include <algorithm>

namespace tilescope {

bool is_sdk_file(std::string_view path) {
  // Only the first has been seen in a real report. The others are where the SDK is installed.
  constexpr std::array<std::string_view, 7> marks{
      "/poplar_sdk",      "-packages/torch/",      "-packages/poptorch/", "-packages/popart/",
      "-packages/popxl/", "-packages/tensorflow/", "-packages/keras/"};
  return path.starts_with("/opt/jenkins/") ||
         std::ranges::any_of(marks, [path](std::string_view mark) {
           return path.find(mark) != std::string_view::npos;
         });
}

const DebugContext* user_context(const DebugContexts& contexts, ContextId id) {
  for (const DebugContext* context = contexts.find(id); context != nullptr;
       context = contexts.parent_of(*context)) {
    const std::string_view file = contexts.strings[context->file];
    if (context->line > 0 && !file.empty() && !is_sdk_file(file)) return context;
  }
  return nullptr;
}

std::optional<SourceLocation> user_line(const DebugContexts& contexts, ContextId id) {
  const DebugContext* context = user_context(contexts, id);
  if (context == nullptr) return std::nullopt;
  return SourceLocation{std::string(contexts.strings[context->file]), context->line};
}

VariableSources::VariableSources(const Report& report, const Progress& progress)
    : contexts_(report.debug_contexts(progress)),
      by_variable_(report.variable_contexts(progress)) {}

std::optional<ContextId> VariableSources::context(std::optional<UnloweredId> variable) const {
  if (!variable || absence() != nullptr) return std::nullopt;
  const auto found = by_variable_->find(*variable);
  if (found == by_variable_->end() || found->second.size() != 1) return std::nullopt;
  return found->second.front();
}

std::optional<SourceLocation> VariableSources::line(std::optional<UnloweredId> variable) const {
  const std::optional<ContextId> id = context(variable);
  return id ? user_line(*contexts_, *id) : std::nullopt;
}

std::string VariableSources::why_no_line(std::optional<UnloweredId> variable) const {
  if (!variable) return "none: the compiler added it";
  if (const Absence* missing = absence()) return "unknown. " + missing->message();
  if (!contexts_->complete) return "unknown: debug.cbor is cut short";
  return context(variable) ? "none outside the SDK" : "none recorded";
}

const Absence* VariableSources::absence() const {
  if (!contexts_) return &contexts_.absence();
  return by_variable_ ? nullptr : &by_variable_.absence();
}

std::string short_text(const SourceLocation& location) {
  return location.file.substr(location.file.find_last_of("/\\") + 1) + ":" +
         std::to_string(location.line);
}

std::optional<std::string> short_text(const std::optional<SourceLocation>& location) {
  return location ? std::optional(short_text(*location)) : std::nullopt;
}

}  // namespace tilescope
