#include "formats/text_decoder.hpp"

#include "formats/file_checks.hpp"

namespace tilescope::formats {
namespace {

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned following = code < 0x800 ? 1 : 2;
  if (code >= 0x10000) following = 3;
  text += static_cast<char>((0xff80U >> following) | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3fU));
}

}  // namespace

void TextDecoder::decode(std::string& piece) {
  const bool first = !encoding_;
  if (first) {
    const auto narrow_at = [&](std::size_t at) {
      return piece.size() >= 4 && piece[at] != 0 && piece[at + 2] != 0 && piece[1 - at] == 0 &&
             piece[3 - at] == 0;
    };
    encoding_ = Encoding::Utf8;
    if (piece.starts_with("\xff\xfe") || narrow_at(0)) encoding_ = Encoding::Utf16Little;
    if (piece.starts_with("\xfe\xff") || narrow_at(1)) encoding_ = Encoding::Utf16Big;
  }
  if (encoding_ != Encoding::Utf8) {
    const std::size_t high = encoding_ == Encoding::Utf16Little ? 1 : 0;
    std::string text;
    for (std::size_t at = 0; at + 1 < piece.size(); at += 2) {
      const char32_t unit = (static_cast<unsigned char>(piece[at + high]) * 256U) +
                            static_cast<unsigned char>(piece[at + 1 - high]);
      if (unit < 0xd800 || unit > 0xdfff) {
        append_utf8(text, unit);
      } else if (unit >= 0xdc00) {
        append_utf8(text, high_surrogate_ == 0
                              ? 0xfffd
                              : 0x10000 + ((high_surrogate_ - 0xd800) << 10U) + (unit - 0xdc00));
      }
      high_surrogate_ = unit >= 0xd800 && unit < 0xdc00 ? unit : 0;
    }
    piece = std::move(text);
  }
  if (first && piece.starts_with("\xef\xbb\xbf")) piece.erase(0, 3);
}

std::string read_text(const File& file) {
  std::string text = file.read_string(0, file.size_bytes());
  reject_placeholder(file, text);
  TextDecoder().decode(text);
  return text;
}

}  // namespace tilescope::formats
