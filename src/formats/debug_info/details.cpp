#include <fmt/format.h>

#include "formats/debug_info/cbor_stream.hpp"
#include "formats/debug_info/debug_info.hpp"
#include "formats/debug_info/framework_keys.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::debug_info {
namespace {

using Kind = Token::Kind;

std::string scalar_text(const Token& token) {
  switch (token.kind) {
    case Kind::Unsigned:
      return std::to_string(token.number);
    case Kind::Negative:
      return fmt::format("-{}", static_cast<__uint128_t>(token.number) + 1);
    case Kind::Real:
      return fmt::format("{}", token.real);
    case Kind::Boolean:
      return token.number != 0 ? "true" : "false";
    case Kind::Text:
      return std::string(token.text);
    case Kind::Binary:
      return fmt::format("({} bytes)", token.text.size());
    default:
      return "null";
  }
}

ValueTree read_value(CborStream& stream, const Token& token, int depth) {
  stream.check_depth(depth);
  ValueTree tree;
  if (token.kind == Kind::Chunks) {
    stream.for_each(token, [&](const Token& chunk) {
      tree.value += read_value(stream, chunk, depth + 1).value;
    });
  } else if (token.kind == Kind::Array) {
    tree.kind = ValueTree::Kind::List;
    stream.for_each(token, [&](const Token& element) {
      tree.children.push_back(read_value(stream, element, depth + 1));
      tree.children.back().key = std::to_string(tree.children.size() - 1);
    });
  } else if (token.kind == Kind::Map) {
    tree.kind = ValueTree::Kind::Map;
    stream.for_each(token, [&](const Token& key_token) {
      std::string key = read_value(stream, key_token, depth + 1).value;
      tree.children.push_back(read_value(stream, stream.next(), depth + 1));
      tree.children.back().key = std::move(key);
    });
  } else {
    tree.value = scalar_text(token);
    tree.is_literal = token.kind != Kind::Text && token.kind != Kind::Binary;
  }
  return tree;
}

/// The scalars of a list. Layers that give a map here, as poplibs does, name no tensors.
std::vector<std::string> scalars_of(const ValueTree& list) {
  std::vector<std::string> values;
  for (const ValueTree& child : list.children) {
    if (list.kind == ValueTree::Kind::List && !child.value.empty()) values.push_back(child.value);
  }
  return values;
}

}  // namespace

ContextFlow read_flow(const File& file, const DebugContext& context) {
  ContextFlow flow;
  std::string shape;
  std::string type;
  for (const ValueTree& entry : read_details(file, context).children) {
    const std::string& key = entry.key;
    if (key == "inputs" || key == "input") flow.inputs = scalars_of(entry);
    if (key == "outputs" || key == "output") flow.outputs = scalars_of(entry);
    if (key == "tensorId") flow.tensor = entry.value;
    if (key == "graphId") flow.graph = entry.value;
    if (key == "shape")
      shape = entry.kind == ValueTree::Kind::List
                  ? fmt::format("[{}]", fmt::join(scalars_of(entry), ", "))
                  : entry.value;
    // popart's "type" is the tensor's role, where other layers give the element type.
    if (key == "elementType" || (key == "type" && type.empty())) type = entry.value;
    if (key != "outlinedDebugContextIds" && key != "replacedDebugContextIds") continue;
    std::ranges::copy(ids_in(fmt::format("{} {}", entry.value, fmt::join(scalars_of(entry), " "))),
                      std::back_inserter(flow.stands_for));
  }
  flow.shape_and_type = shape + (shape.empty() || type.empty() ? "" : " ") + type;
  return flow;
}

ValueTree read_details(const File& file, const DebugContext& context) {
  constexpr std::size_t window_bytes = 1024;
  CborStream stream(file, context.record, window_bytes);
  try {
    ValueTree details = read_value(stream, stream.next(), -1);
    std::erase_if(details.children, [](const ValueTree& entry) {
      return entry.key == "id" || entry.key == "parentId" || entry.key == "layer" ||
             entry.key == "name" || entry.key == "location";
    });
    return details;
  } catch (const CborError& error) {
    throw_unreadable(file.display_path(), error.what(),
                     "It has changed since it was opened: reload the report.");
  }
}

}  // namespace tilescope::formats::debug_info
