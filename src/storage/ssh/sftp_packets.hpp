#pragma once

#include <cstdint>

#include "tilescope/storage/file_system.hpp"

// The packets of SFTP version 3 that reading needs. libssh 0.10 has its own client, but that blocks
// on every request other than a read, and cannot be cancelled or shared by threads.
namespace tilescope::storage::sftp {

enum class Type : std::uint8_t {
  Init = 1,
  Version = 2,
  Open = 3,
  Close = 4,
  Read = 5,
  StatHandle = 8,
  OpenFolder = 11,
  ReadFolder = 12,
  RealPath = 16,
  Stat = 17,
  Status = 101,
  Handle = 102,
  Data = 103,
  Names = 104,
  Attributes = 105
};

enum class Status : std::uint8_t { Ok, End, NoSuchFile, PermissionDenied, Other };

/// A request's fields, after its type and id.
class Fields {
 public:
  Fields& number(std::uint64_t value, unsigned size_bytes = 4);
  Fields& text(std::string_view value);
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

struct Entry {
  FileInfo info;
  bool is_link = false;
};

/// Each accessor throws ConnectionError if the reply is of another type, or malformed.
struct Reply {
  Type type = Type::Status;
  /// After its type and id.
  std::string bytes;

  /// Ok for a reply that is no status.
  [[nodiscard]] Status status() const;
  /// Of a Handle or of Data.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] FileInfo attributes() const;
  [[nodiscard]] std::vector<Entry> names() const;
  /// Throws Unavailable, naming `path`, unless the status is Ok.
  void require_ok(const std::string& path, const char* action) const;
};

}  // namespace tilescope::storage::sftp
