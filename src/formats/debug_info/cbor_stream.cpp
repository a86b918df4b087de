#include "formats/debug_info/cbor_stream.hpp"

#include <cbor.h>
#include <fmt/core.h>

#include <utility>

namespace tilescope::formats::debug_info {
namespace {

using Kind = Token::Kind;

/// A single string longer than this is taken for damage.
constexpr std::size_t largest_window_bytes = 64U << 20U;

Token& token_of(void* context) {
  return *static_cast<Token*>(context);
}

// The parameter types are deduced, since they differ between libcbor's versions.
template <Kind Which, typename Number>
void on_number(void* context, Number value) {
  token_of(context).kind = Which;
  token_of(context).number = value;
}

template <typename Number>
void on_real(void* context, Number value) {
  token_of(context).kind = Kind::Real;
  token_of(context).real = static_cast<double>(value);
}

template <Kind Which, typename Length>
void on_string(void* context, cbor_data data, Length length) {
  token_of(context).kind = Which;
  token_of(context).text = {reinterpret_cast<const char*>(data), length};
}

template <Kind Which, bool Indefinite = false>
void on_mark(void* context) {
  token_of(context).kind = Which;
  token_of(context).indefinite = Indefinite;
}

cbor_callbacks make_callbacks() {
  cbor_callbacks on{};
  on.uint8 = on_number<Kind::Unsigned>;
  on.uint16 = on_number<Kind::Unsigned>;
  on.uint32 = on_number<Kind::Unsigned>;
  on.uint64 = on_number<Kind::Unsigned>;
  on.negint8 = on_number<Kind::Negative>;
  on.negint16 = on_number<Kind::Negative>;
  on.negint32 = on_number<Kind::Negative>;
  on.negint64 = on_number<Kind::Negative>;
  on.boolean = on_number<Kind::Boolean>;
  on.tag = on_number<Kind::Tag>;
  on.array_start = on_number<Kind::Array>;
  on.map_start = on_number<Kind::Map>;
  on.float2 = on.float4 = on_real;
  on.float8 = on_real;
  on.string = on_string<Kind::Text>;
  on.byte_string = on_string<Kind::Binary>;
  on.string_start = on.byte_string_start = on_mark<Kind::Chunks, true>;
  on.indef_array_start = on_mark<Kind::Array, true>;
  on.indef_map_start = on_mark<Kind::Map, true>;
  on.null = on.undefined = on_mark<Kind::Null>;
  on.indef_break = on_mark<Kind::Break>;
  return on;
}

}  // namespace

Token CborStream::next_short_container(unsigned head) {
  constexpr unsigned array = 4;
  constexpr unsigned map = 5;
  constexpr unsigned no_length = 31;
  constexpr unsigned end_mark = 0xff;
  const unsigned major_type = head >> 5U;
  const unsigned length = head & 31U;
  const bool is_container = major_type == array || major_type == map;
  if (head != end_mark && (!is_container || (length >= 24 && length != no_length)))
    return next_of_any_kind();
  ++position_;
  if (head == end_mark) return {.kind = Kind::Break};
  return {.kind = major_type == array ? Kind::Array : Kind::Map,
          .number = length == no_length ? 0 : length,
          .indefinite = length == no_length};
}

Token CborStream::next_of_any_kind() {
  static const cbor_callbacks callbacks = make_callbacks();
  while (true) {
    if (position_ == window_.size()) refill();
    Token token;
    token_offset_ = window_offset_ + position_;
    const cbor_decoder_result result =
        cbor_stream_decode(reinterpret_cast<cbor_data>(&window_[position_]),
                           window_.size() - position_, &callbacks, &token);
    if (result.status == CBOR_DECODER_NEDATA) {
      refill();
    } else if (result.status != CBOR_DECODER_FINISHED) {
      fail();
    } else {
      position_ += result.read;
      if (token.kind != Kind::Tag) return token;
    }
  }
}

void CborStream::go_to(std::uint64_t offset) {
  window_.clear();
  window_offset_ = offset;
  position_ = 0;
}

void CborStream::refill() {
  const std::size_t kept = window_.size() - position_;
  if (kept >= largest_window_bytes) fail();
  window_.erase(0, position_);
  window_offset_ += std::exchange(position_, 0);
  const std::uint64_t left = end_offset_ - (window_offset_ + kept);
  window_.resize(kept + std::min<std::uint64_t>(std::max(window_bytes_, kept), left));
  window_.resize(kept + file_.read(window_offset_ + kept, std::span(window_).subspan(kept)));
  if (window_.size() == kept) throw CborError("is cut short");
}

void CborStream::skip_contents(const Token& token, int depth) {
  if (token.kind == Kind::Break) fail();
  check_depth(depth);
  for_each(token, [&](const Token& element) {
    skip(element, depth + 1);
    if (token.kind == Kind::Map) skip(next(), depth + 1);
  });
}

void CborStream::fail() const {
  throw CborError(fmt::format("is damaged at byte {}", token_offset_));
}

void CborStream::check_depth(int depth) const {
  if (depth > deepest_nesting)
    throw CborError(
        fmt::format("is nested more than {} deep at byte {}", deepest_nesting, token_offset_));
}

}  // namespace tilescope::formats::debug_info
