#include "formats/debug_info/context_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/ranges.hpp"

namespace tilescope::formats::debug_info {
namespace {

using Kind = Token::Kind;
using Role = DebugContext::Role;

/// With a length that is known when it is compiled, this is a few instructions and no call.
template <std::size_t Size>
[[gnu::always_inline]] inline bool is(std::string_view text, const char (&word)[Size]) {
  return text.size() == Size - 1 && std::memcmp(text.data(), &word, text.size()) == 0;
}

Role role_of(std::string_view category) {
  if (is(category, "var") || is(category, "varConst")) return Role::Variable;
  if (is(category, "tensor") || is(category, "variable")) return Role::Tensor;
  if (is(category, "computeSet")) return Role::ComputeSet;
  if (is(category, "program")) return Role::Program;
  if (is(category, "compilation")) return Role::Compilation;
  return is(category, "op") || is(category, "api") ? Role::Operation : Role::Other;
}

/// 0 for a value that cannot be an id or a line.
std::uint32_t small_number(const Token& value) {
  const bool is_small = value.kind == Kind::Unsigned && value.number < table_position_bit;
  return is_small ? static_cast<std::uint32_t>(value.number) : 0;
}

}  // namespace

std::size_t ContextList::ShapeHash::operator()(const TensorShape& shape) const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(shape.data()), shape.size() * sizeof(std::int64_t)});
}

std::uint32_t ContextList::position_of(const TensorShape& shape) {
  const auto [known, added] = shape_positions_.try_emplace(shape, read.shapes.size());
  if (added) read.shapes.push_back(shape);
  return known->second;
}

SiteId ContextList::id_of(const ContextSite& site) {
  const auto& [layer, operation_type, file, function, line] = site;
  const SiteId id{site_numbers_.number_of(
      {layer.value, operation_type.value, file.value, function.value, line})};
  if (id.value == read.sites.size()) read.sites.push_back(site);
  return id;
}

void ContextList::append(const ContextList& later) {
  std::vector<StringId> strings;
  for (StringId id; id.value < later.read.strings.size(); ++id.value)
    strings.push_back(read.strings.intern(later.read.strings[id]));
  const auto renumbered = [&strings](StringId id) {
    return (id.value & table_position_bit) != 0 ? id : strings[id.value];
  };
  const std::vector<SiteId> sites = each_of(later.read.sites, [&](const ContextSite& site) {
    return id_of({renumbered(site.layer), renumbered(site.operation_type), renumbered(site.file),
                  renumbered(site.function), site.line});
  });
  for (const DebugContext& original : later.read.contexts) {
    DebugContext& context = read.contexts.emplace_back(original);
    context.name = renumbered(context.name);
    context.site = sites[context.site.value];
  }
  const std::vector<std::uint32_t> shapes =
      each_of(later.read.shapes, [this](const TensorShape& shape) { return position_of(shape); });
  for (const auto& [id, shape] : later.read.shaped) read.shaped.emplace_back(id, shapes[shape]);

  for (const auto& [id, placement] : later.read.placements)
    read.placements.insert_or_assign(read.placements.end(), id, placement);
  for (const auto& [id, rerun] : later.read.reruns)
    read.reruns.insert_or_assign(read.reruns.end(), id, rerun);
  for (const auto& [id, operations] : later.read.outlined)
    tilescope::append(read.outlined[id], operations);
  tilescope::append(facts.tensor_uses, later.facts.tensor_uses);
  tilescope::append(facts.kept, later.facts.kept);
  tilescope::append(facts.with_source_keys, later.facts.with_source_keys);
  if (later.facts.has_discarded) facts.has_discarded = true;
}

enum class ContextReader::Key : std::uint8_t {
  Other,
  Id,
  Parent,
  Layer,
  Name,
  Category,
  Location,
  OperationType,
  Type,
  Dimensions
};

[[gnu::always_inline]] inline ContextReader::Key ContextReader::key_of(std::string_view text) {
  if (is(text, "id")) return Key::Id;
  if (is(text, "name")) return Key::Name;
  if (is(text, "layer")) return Key::Layer;
  if (is(text, "parentId")) return Key::Parent;
  if (is(text, "category")) return Key::Category;
  if (is(text, "location")) return Key::Location;
  if (is(text, "type")) return Key::Type;
  if (is(text, "shape")) return Key::Dimensions;
  if (is(text, "api") || is(text, "op_type") || is(text, "opType") || is(text, "opid"))
    return Key::OperationType;
  return Key::Other;
}

[[gnu::always_inline]] inline StringId ContextReader::string_of(const Token& value) {
  if (value.kind != Kind::Unsigned) return word_of(value);
  const std::uint64_t position = std::min<std::uint64_t>(value.number, table_position_bit - 1);
  return {static_cast<std::uint32_t>(position) | table_position_bit};
}

[[gnu::always_inline]] inline void ContextReader::store(Key key, const Token& value,
                                                        DebugContext& context) {
  switch (key) {
    case Key::Id:
      context.id = {small_number(value)};
      break;
    case Key::Parent:
      context.parent = {small_number(value)};
      break;
    case Key::Layer:
      site_.layer = word_of(value);
      break;
    case Key::Category:
      context.role = role_of(value.text);
      break;
    case Key::Name:
      context.name = string_of(value);
      break;
    case Key::OperationType:
      site_.operation_type = word_of(value);
      break;
    case Key::Type:
      if (site_.operation_type.value == 0) site_.operation_type = word_of(value);
      break;
    default:
      break;
  }
}

void ContextReader::read(const Token& map) {
  if (map.kind != Kind::Map) stream_.fail();
  // A context without a category is an API call.
  DebugContext context{.role = Role::Operation};
  context.record = stream_.token_offset() & ((std::uint64_t{1} << 48U) - 1);
  site_ = {};
  has_shape_ = false;
  stream_.for_each(map, [&](const Token& key_token) {
    const Key key = key_of(key_token.text);
    std::optional<Meaning> meaning;
    if (key == Key::Other) meaning = framework_keys_.meaning_of(key_token.text);
    stream_.skip(key_token);
    const Token value = stream_.next();
    if (meaning) {
      framework_keys_.read(*meaning, value);
    } else if (key == Key::Location && value.kind == Kind::Map) {
      read_location(value);
    } else if (key == Key::Dimensions) {
      read_shape(value);
    } else {
      store(key, value, context);
      stream_.skip(value);
    }
  });
  framework_keys_.finish_context(context, site_);
  context.site = list_.id_of(site_);
  list_.read.contexts.push_back(context);
  if (has_shape_) list_.read.shaped.emplace_back(context.id, list_.position_of(shape_));
}

void ContextReader::read_location(const Token& map) {
  stream_.for_each(map, [&](const Token& key) {
    const bool is_file = is(key.text, "fileName");
    const bool is_function = is(key.text, "functionName");
    const bool is_line = is(key.text, "lineNumber");
    stream_.skip(key);
    const Token value = stream_.next();
    if (is_file) site_.file = string_of(value);
    if (is_function) site_.function = string_of(value);
    if (is_line) site_.line = small_number(value);
    stream_.skip(value);
  });
}

/// Poplar gives a list of numbers, and PopART a text such as "[3 3]". Consumes the value.
void ContextReader::read_shape(const Token& value) {
  constexpr std::size_t highest_rank = 64;
  shape_.clear();
  bool valid = value.kind == Kind::Array || value.text.starts_with('[');
  if (value.kind == Kind::Array) {
    stream_.for_each(value, [&](const Token& size) {
      valid = valid && size.kind == Kind::Unsigned && std::in_range<std::int64_t>(size.number) &&
              shape_.size() < highest_rank;
      if (valid) shape_.push_back(static_cast<std::int64_t>(size.number));
      stream_.skip(size);
    });
  } else {
    for (const ContextId size : ids_in(value.text)) shape_.push_back(size.value);
    stream_.skip(value);
  }
  has_shape_ = valid && shape_.size() <= highest_rank;
}

}  // namespace tilescope::formats::debug_info
