#include "storage/ssh/sftp_packets.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "storage/big_endian.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::storage::sftp {
namespace {

void require(bool holds) {
  if (!holds)
    throw ConnectionError(ConnectionError::Kind::NoSftp,
                          "The SFTP server sent a malformed reply. Try it with sftp.");
}

class Cursor {
 public:
  Cursor(const Reply& reply, bool of_right_type) : rest_(reply.bytes) { require(of_right_type); }

  std::uint64_t number(std::size_t size_bytes = 4) { return big_endian(take(size_bytes)); }
  std::string_view text() { return take(number()); }

  Entry attributes() {
    enum Has : std::uint32_t { Size = 1, Owner = 2, Mode = 4, Times = 8, Extensions = 0x80000000 };
    Entry entry;
    const std::uint64_t flags = number();
    if ((flags & Size) != 0) entry.info.size_bytes = number(8);
    require(entry.info.size_bytes < std::uint64_t{1} << 60U);
    if ((flags & Owner) != 0) number(8);
    const std::uint64_t mode = (flags & Mode) != 0 ? number() : 0;
    if (S_ISREG(mode)) entry.info.kind = FileInfo::Kind::Regular;
    if (S_ISDIR(mode)) entry.info.kind = FileInfo::Kind::Folder;
    entry.is_link = S_ISLNK(mode);
    // The time of access comes first.
    if ((flags & Times) != 0)
      entry.info.modified_ns = static_cast<std::int64_t>(number(8) & 0xffffffffU) * 1'000'000'000;
    for (std::uint64_t texts = (flags & Extensions) != 0 ? number() * 2 : 0; texts > 0; --texts)
      text();
    return entry;
  }

 private:
  std::string_view take(std::size_t size) {
    require(size <= rest_.size());
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::string_view rest_;
};

}  // namespace

Fields& Fields::number(std::uint64_t value, unsigned size_bytes) {
  while (size_bytes-- > 0) bytes_ += static_cast<char>(value >> (8 * size_bytes));
  return *this;
}

Fields& Fields::text(std::string_view value) {
  number(value.size()).bytes_ += value;
  return *this;
}

Status Reply::status() const {
  return type == Type::Status
             ? static_cast<Status>(std::min(Cursor(*this, true).number(),
                                            static_cast<std::uint64_t>(Status::Other)))
             : Status::Ok;
}

std::string_view Reply::text() const {
  return Cursor(*this, type == Type::Handle || type == Type::Data).text();
}

FileInfo Reply::attributes() const {
  return Cursor(*this, type == Type::Attributes).attributes().info;
}

std::vector<Entry> Reply::names() const {
  Cursor cursor(*this, type == Type::Names);
  std::vector<Entry> entries;
  for (std::uint64_t count = cursor.number(); count > 0; --count) {
    const std::string_view name = cursor.text();
    // The line that ls would print.
    cursor.text();
    entries.emplace_back(cursor.attributes()).info.name = name;
  }
  require(!entries.empty());
  return entries;
}

void Reply::require_ok(const std::string& path, const char* action) const {
  const Status code = status();
  if (code == Status::Ok) return;
  if (code == Status::NoSuchFile)
    throw_unreadable(path, fmt::format("{}: No such file or directory", action),
                     "Check the path. One without / in front starts in your home folder there.");
  if (code == Status::PermissionDenied)
    throw_unreadable(path, fmt::format("{}: Permission denied", action),
                     "Ask its owner for access, or connect as another user.");
  Cursor cursor(*this, true);
  cursor.number();
  throw_unreadable(path, fmt::format("{}: {}", action, cursor.text().substr(0, 200)));
}

}  // namespace tilescope::storage::sftp
