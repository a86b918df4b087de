#include "formats/debug_info/framework_keys.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

namespace tilescope::formats::debug_info {
namespace {

using Kind = Token::Kind;

std::optional<std::uint32_t> leading_number(std::string_view text) {
  std::uint32_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

/// Frameworks write some numbers as text.
std::optional<std::uint32_t> number_of(const Token& token) {
  if (token.kind != Kind::Unsigned && token.kind != Kind::Boolean)
    return leading_number(token.text);
  if (token.number > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
  return static_cast<std::uint32_t>(token.number);
}

/// From XLA's own syntax for an instruction on one device: "sharding={maximal device=1}".
std::optional<std::uint32_t> device_in(std::string_view instruction) {
  constexpr std::string_view mark = "sharding={maximal device=";
  const std::size_t position = instruction.find(mark);
  if (position == std::string_view::npos) return std::nullopt;
  return leading_number(instruction.substr(position + mark.size()));
}

/// PopART says it twice: `recompute` is YES or NO, and `recomputetype` has a word of its own for a
/// copy.
Rerun rerun_of(std::string_view mark) {
  if (mark == "Recomputed") return Rerun::AsCopy;
  return mark == "YES" || mark == "Recompute" ? Rerun::Itself : Rerun::No;
}

}  // namespace

std::vector<ContextId> ids_in(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  std::vector<ContextId> ids;
  for (std::size_t start = text.find_first_of(digits); start != std::string_view::npos;
       start = text.find_first_of(digits, text.find_first_not_of(digits, start)))
    ids.push_back({leading_number(text.substr(start)).value_or(0)});
  return ids;
}

FrameworkKeyReader::FrameworkKeyReader(CborStream& stream, DebugContexts& contexts,
                                       FrameworkFacts& facts)
    : stream_(stream), contexts_(contexts), facts_(facts) {
  for (const FrameworkTable& table : framework_tables()) {
    for (const FrameworkKey& key : table.keys) {
      if (!meaning_of(key.key)) keys_.push_back(key);
    }
  }
}

std::optional<Meaning> FrameworkKeyReader::meaning_of(std::string_view key) const {
  const auto found = std::ranges::find(keys_, key, &FrameworkKey::key);
  if (found == keys_.end()) return std::nullopt;
  return found->meaning;
}

void FrameworkKeyReader::read(Meaning meaning, const Token& value) {
  if (!pending_) pending_.emplace(Pending());
  switch (meaning) {
    case Meaning::Name:
      pending_->name = contexts_.strings.intern(value.text);
      break;
    case Meaning::SourceFile:
      pending_->file = contexts_.strings.intern(value.text);
      break;
    case Meaning::SourceLine:
      pending_->line = number_of(value).value_or(0);
      break;
    case Meaning::Discarded:
      pending_->discarded = number_of(value).value_or(0) != 0;
      break;
    case Meaning::PipelineStage:
      pending_->placement.pipeline_stage = number_of(value);
      break;
    case Meaning::Ipu:
      pending_->placement.ipu = number_of(value);
      break;
    case Meaning::Recomputation:
      pending_->rerun = std::max(pending_->rerun, rerun_of(value.text));
      break;
    case Meaning::InstructionText:
      pending_->placement.ipu = device_in(value.text);
      break;
    case Meaning::Attributes:
      read_attributes(value);
      return;
    case Meaning::Inputs:
    case Meaning::Outputs:
      read_tensor_names(value, meaning == Meaning::Outputs);
      return;
    case Meaning::OriginalIds:
      pending_->original_ids = read_ids(value);
      return;
    case Meaning::OutlinedIds:
      pending_->outlined_ids = read_ids(value);
      return;
  }
  stream_.skip(value);
}

void FrameworkKeyReader::read_attributes(const Token& map) {
  if (map.kind != Kind::Map) {
    stream_.skip(map);
    return;
  }
  stream_.for_each(map, [&](const Token& key) {
    const std::optional<Meaning> meaning = meaning_of(key.text);
    stream_.skip(key);
    const Token value = stream_.next();
    if (meaning == Meaning::PipelineStage) pending_->placement.pipeline_stage = number_of(value);
    if (meaning == Meaning::Ipu) pending_->placement.ipu = number_of(value);
    if (meaning == Meaning::Recomputation)
      pending_->rerun = std::max(pending_->rerun, rerun_of(value.text));
    stream_.skip(value);
  });
}

void FrameworkKeyReader::read_tensor_names(const Token& list, bool writes) {
  // PopLibs gives a map of shapes under the same keys.
  if (list.kind != Kind::Array) {
    stream_.skip(list);
    return;
  }
  stream_.for_each(list, [&](const Token& element) {
    if (!element.text.empty())
      pending_->tensor_uses.push_back({std::hash<std::string_view>()(element.text), {}, writes});
    stream_.skip(element);
  });
}

std::vector<ContextId> FrameworkKeyReader::read_ids(const Token& value) {
  std::vector<ContextId> ids = ids_in(value.text);
  if (value.kind != Kind::Array) {
    stream_.skip(value);
    return ids;
  }
  stream_.for_each(value, [&](const Token& element) {
    ids.push_back({number_of(element).value_or(0)});
    stream_.skip(element);
  });
  return ids;
}

void FrameworkKeyReader::finish_context(DebugContext& context, ContextSite& site) {
  if (!pending_) return;
  const Pending pending = *std::exchange(pending_, std::nullopt);
  if (pending.name.value != 0) context.name = pending.name;
  if (pending.file.value != 0) {
    site.file = pending.file;
    site.line = pending.line;
    site.function = {};
    facts_.with_source_keys.push_back(context.id);
  }
  context.discarded = pending.discarded.value_or(false);
  if (context.discarded) facts_.has_discarded = true;
  if (pending.discarded == false) facts_.kept.push_back(context.id);
  if (pending.placement != StagePlacement()) contexts_.placements[context.id] = pending.placement;
  if (pending.rerun != Rerun::No) contexts_.reruns[context.id] = pending.rerun;
  for (FrameworkFacts::TensorUse use : pending.tensor_uses) {
    use.operation = context.id;
    facts_.tensor_uses.push_back(use);
  }
  // Lists of different lengths cannot be paired.
  if (pending.original_ids.size() != pending.outlined_ids.size()) return;
  for (std::size_t i = 0; i < pending.original_ids.size(); ++i)
    contexts_.outlined[context.id].push_back({pending.outlined_ids[i], pending.original_ids[i]});
}

}  // namespace tilescope::formats::debug_info
