#include "formats/json/json_text.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "formats/file_checks.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::formats {
namespace {

using Json = nlohmann::json;

constexpr int deepest_nesting = 200;

/// Builds the document as the library would, but stops at too deep a nesting and can be cancelled.
class BoundedBuilder : public nlohmann::detail::json_sax_dom_parser<Json> {
 public:
  BoundedBuilder(Json& root, const File& file, const Progress& progress)
      : json_sax_dom_parser(root), file_(file), progress_(progress) {}

  bool start_object(std::size_t size) { return enter() && json_sax_dom_parser::start_object(size); }
  bool start_array(std::size_t size) { return enter() && json_sax_dom_parser::start_array(size); }
  bool end_object() { return --depth_ >= 0 && json_sax_dom_parser::end_object(); }
  bool end_array() { return --depth_ >= 0 && json_sax_dom_parser::end_array(); }

 private:
  bool enter() {
    progress_.throw_if_cancelled();
    if (++depth_ > deepest_nesting)
      throw_unreadable(file_.display_path(),
                       fmt::format("is nested more than {} deep", deepest_nesting));
    return true;
  }

  const File& file_;
  const Progress& progress_;
  int depth_ = 0;
};

/// Windows tools save text as UTF-16 with a byte order mark. Empty for any other text.
std::u16string as_utf16(std::string_view bytes) {
  const bool little_endian = bytes.starts_with("\xff\xfe");
  std::u16string text;
  if (!little_endian && !bytes.starts_with("\xfe\xff")) return text;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    text += static_cast<char16_t>(little_endian ? (second * 256) + first : (first * 256) + second);
  }
  return text;
}

ValueTree to_tree(std::string key, const Json& value) {
  ValueTree tree{.key = std::move(key)};
  if (!value.is_structured()) {
    tree.value = value.is_string() ? value.get<std::string>() : value.dump();
    return tree;
  }
  tree.kind = value.is_array() ? ValueTree::Kind::List : ValueTree::Kind::Map;
  for (const auto& item : value.items()) tree.children.push_back(to_tree(item.key(), item.value()));
  return tree;
}

}  // namespace

Json parse_json(const File& file, std::uint64_t most_bytes, const Progress& progress) {
  if (file.size_bytes() > most_bytes) {
    throw_unreadable(file.display_path(), "is larger than " +
                                              format_bytes(static_cast<Bytes>(most_bytes)) +
                                              ", the limit for this kind of file");
  }
  const std::string bytes = file.read_string(0, most_bytes);
  reject_placeholder(file, bytes);
  Json root;
  BoundedBuilder builder(root, file, progress);
  try {
    if (const std::u16string wide = as_utf16(bytes); !wide.empty()) {
      Json::sax_parse(wide, &builder);
    } else {
      Json::sax_parse(bytes, &builder);
    }
  } catch (const Json::parse_error& error) {
    // The library's message quotes the file, which a cause must not.
    const auto line =
        1 +
        std::count(bytes.begin(),
                   bytes.begin() + static_cast<std::ptrdiff_t>(std::min(error.byte, bytes.size())),
                   '\n');
    throw_unreadable(file.display_path(),
                     error.byte > bytes.size()
                         ? "is cut short: the JSON ends early"
                         : fmt::format("is not valid JSON (line {}, byte {})", line, error.byte));
  } catch (const Json::exception&) {
    throw_unreadable(file.display_path(), "holds a number that is out of range");
  }
  return root;
}

ValueTree read_json_tree(const File& file, const Progress& progress) {
  constexpr std::uint64_t most_bytes = 16U << 20U;
  return to_tree({}, parse_json(file, most_bytes, progress));
}

}  // namespace tilescope::formats
