#include "formats/text_file.hpp"

#include <iconv.h>

#include <cerrno>

#include "formats/file_checks.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats {

TextReader::TextReader(const File& file) : file_(file) {
  const std::string mark = file.read_string(0, 3);
  if (mark.starts_with("\xff\xfe")) encoding_ = "UTF-16LE";
  if (mark.starts_with("\xfe\xff")) encoding_ = "UTF-16BE";
  if (encoding_ != nullptr) offset_ = 2;
  if (mark == "\xef\xbb\xbf") offset_ = 3;
}

std::string TextReader::read(std::size_t bytes) {
  std::string piece = file_.read_string(offset_, bytes);
  at_end_ = piece.size() < bytes;
  offset_ += piece.size();
  if (encoding_ == nullptr) return piece;

  // Two bytes become three at most.
  std::string text(piece.size() / 2 * 3, '\0');
  char* from = piece.data();
  char* to = text.data();
  std::size_t unread = piece.size();
  std::size_t room = text.size();
  iconv_t converter = ::iconv_open("UTF-8", encoding_);
  const bool broken = ::iconv(converter, &from, &unread, &to, &room) != 0 && errno != EINVAL;
  ::iconv_close(converter);
  if (broken)
    throw_unreadable(file_.display_path(), "is marked as UTF-16, but is not valid UTF-16");
  // A character that the piece ends in goes with the next one.
  offset_ -= unread;
  text.resize(text.size() - room);
  return text;
}

std::string read_text(const File& file) {
  reject_placeholder(file, file.read_string(0, 32));
  return TextReader(file).read(file.size_bytes());
}

}  // namespace tilescope::formats
