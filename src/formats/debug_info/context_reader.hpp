#pragma once

#include <unordered_map>

#include "core/numbering.hpp"
#include "formats/debug_info/framework_keys.hpp"
#include "formats/recent_words.hpp"

namespace tilescope::formats::debug_info {

/// The string table comes last. Until it has been read, a StringId with this bit holds a position
/// in that table.
inline constexpr std::uint32_t table_position_bit = 1U << 31U;

/// Contexts in the order of the file, with all that their records say.
class ContextList {
 public:
  DebugContexts read;
  FrameworkFacts facts;

  /// In `read.shapes`, to which a new one is added.
  std::uint32_t position_of(const TensorShape& shape);
  /// The same in `read.sites`.
  SiteId id_of(const ContextSite& site);
  /// Gives the same result as reading the records of `later` into this list.
  void append(const ContextList& later);

 private:
  struct ShapeHash {
    std::size_t operator()(const TensorShape& shape) const;
  };

  std::unordered_map<TensorShape, std::uint32_t, ShapeHash> shape_positions_;
  /// Of the fields of `read.sites`.
  Numbering<5> site_numbers_;
};

/// Decodes the records of contexts from a stream into a list.
class ContextReader {
 public:
  ContextReader(CborStream& stream, ContextList& list)
      : stream_(stream), list_(list), framework_keys_(stream, list.read, list.facts) {}

  /// Adds the context whose first token, `map`, the stream has just given. Throws CborError.
  void read(const Token& map);

 private:
  enum class Key : std::uint8_t;

  static Key key_of(std::string_view text);
  void read_location(const Token& map);
  void read_shape(const Token& value);
  void store(Key key, const Token& value, DebugContext& context);
  /// Of a text, or of a position in the string table.
  StringId string_of(const Token& value);
  StringId word_of(const Token& value) { return words_.intern(list_.read.strings, value.text); }

  CborStream& stream_;
  ContextList& list_;
  FrameworkKeyReader framework_keys_;
  RecentWords words_;

  // Of the context at hand.
  ContextSite site_;
  TensorShape shape_;
  bool has_shape_ = false;
};

}  // namespace tilescope::formats::debug_info
