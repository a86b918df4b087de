#include <fmt/core.h>

#include "formats/debug_info/cbor_stream.hpp"
#include "formats/debug_info/debug_info.hpp"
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
  }
  return tree;
}

}  // namespace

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
