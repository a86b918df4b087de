#pragma once

#include <clocale>
#include <exception>
#include <functional>

#include "tilescope/core/progress.hpp"
#include "tilescope/storage/file_system.hpp"

struct archive;

namespace tilescope::storage {

enum class Packing : std::uint8_t {
  /// tar, compressed or not, or zip.
  Archive,
  /// One file in gzip, zstd, xz or bzip2.
  Compressed
};

inline constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{64} << 30U;

struct PackedEntry {
  enum class Kind : std::uint8_t { Regular, HardLink, SymbolicLink, Other };

  Kind kind = Kind::Other;
  /// As the archive has it. It is never used as a path on this machine.
  std::string name;
  std::string link_target;
  std::optional<std::uint64_t> size_bytes;
};

/// One pass over a packed file, through libarchive, on one thread. Failures throw Unavailable.
class ArchiveReader {
 public:
  ArchiveReader(const File& file, Packing packing, const Progress& progress);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;
  ~ArchiveReader();

  /// Empty at the end.
  std::optional<PackedEntry> next();
  /// Gives the current entry's bytes in pieces, and returns how many there were.
  std::uint64_t read_entry(const std::function<void(std::string_view)>& take);
  /// Whether passing over an entry costs as much as unpacking it.
  [[nodiscard]] bool is_one_stream() const;

 private:
  std::int64_t refill(const void** bytes);
  std::int64_t seek(std::int64_t offset, int whence);
  [[noreturn]] void fail() const;

  const File& file_;
  Packing packing_;
  const Progress& progress_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  /// libarchive gives names in the encoding of the thread's locale.
  locale_t utf8_;
  bool opened_ = false;
  std::string buffer_;
  std::uint64_t offset_ = 0;
  std::uint64_t packed_bytes_read_ = 0;
  /// What a callback could not throw through the library.
  std::exception_ptr failure_;
};

}  // namespace tilescope::storage
