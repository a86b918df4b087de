#pragma once

#include <endian.h>

#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tilescope/storage/file_system.hpp"

namespace tilescope::formats::debug_info {

/// The stream cannot go on. What was decoded before stays good.
class CborError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Token {
  enum class Kind : std::uint8_t {
    Unsigned,
    Negative,
    Real,
    Boolean,
    Null,
    Text,
    Binary,
    // Those from here on are not whole values.
    Chunks,
    Array,
    Map,
    Tag,
    Break
  };

  Kind kind = Kind::Null;
  /// An integer (a negative one is -1 - number), a boolean, or a definite length.
  std::uint64_t number = 0;
  double real = 0;
  /// A container that ends with a Break instead of having a length.
  bool indefinite = false;
  /// Valid until the next token.
  std::string_view text;
};

/// Pulls tokens out of a file through libcbor's streaming decoder, holding only a window of it.
class CborStream {
 public:
  static constexpr int deepest_nesting = 200;

  /// It takes the file to stop at `end_offset`.
  CborStream(const File& file, std::uint64_t offset, std::size_t window_bytes,
             std::uint64_t end_offset = std::numeric_limits<std::uint64_t>::max())
      : file_(file), window_offset_(offset), window_bytes_(window_bytes), end_offset_(end_offset) {}

  /// Tags are passed over. Throws CborError at the end of the file, or on bytes that are not CBOR.
  [[gnu::always_inline]] Token next() {
    // Nearly all of a hundred million tokens are short texts and small numbers. Through libcbor's
    // callbacks they take three times as long.
    constexpr std::size_t longest_plain_token = 24;
    constexpr unsigned short_text = 0x60;
    if (window_.size() - position_ < longest_plain_token) return next_of_any_kind();
    const auto* bytes = reinterpret_cast<const unsigned char*>(&window_[position_]);
    const unsigned head = bytes[0];
    token_offset_ = window_offset_ + position_;
    if (const std::size_t length = head - short_text; length < 24) {
      position_ += 1 + length;
      return {.kind = Token::Kind::Text,
              .text = {reinterpret_cast<const char*>(bytes + 1), length}};
    }
    if (head > 26) return next_short_container(head);
    // A number is in the head itself, or in the 1, 2 or 4 bytes after it.
    const std::size_t length = head < 24 ? 0 : 1U << (head - 24);
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + 1, sizeof(word));
    position_ += 1 + length;
    return {.kind = Token::Kind::Unsigned,
            .number = length == 0 ? head : be64toh(word) >> (64 - (8 * length))};
  }
  /// Passes over the contents of `token`, if it is a container.
  void skip(const Token& token, int depth = 0) {
    if (token.kind >= Token::Kind::Chunks) skip_contents(token, depth);
  }
  /// Calls visit(first token) for each element of an array, or each key of a map. The visitor
  /// consumes the rest of the element, and for a map the value too.
  template <typename Visit>
  void for_each(const Token& container, const Visit& visit) {
    for (std::uint64_t i = 0; container.indefinite || i < container.number; ++i) {
      const Token token = next();
      if (token.kind == Token::Kind::Break) {
        if (container.indefinite) return;
        fail();
      }
      visit(token);
    }
  }
  /// Where the last token started.
  [[nodiscard]] std::uint64_t token_offset() const { return token_offset_; }
  /// Where the next one starts.
  [[nodiscard]] std::uint64_t offset() const { return window_offset_ + position_; }
  void go_to(std::uint64_t offset);
  [[noreturn]] void fail() const;
  void check_depth(int depth) const;

 private:
  /// Or whatever else starts with the byte `head`.
  Token next_short_container(unsigned head);
  Token next_of_any_kind();
  void skip_contents(const Token& token, int depth);
  void refill();

  const File& file_;
  std::string window_;
  std::uint64_t window_offset_;
  std::size_t window_bytes_;
  std::uint64_t end_offset_;
  std::size_t position_ = 0;
  std::uint64_t token_offset_ = 0;
};

}  // namespace tilescope::formats::debug_info
