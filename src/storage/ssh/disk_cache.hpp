#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "storage/descriptor.hpp"

namespace tilescope::storage {

/// The largest read that every SFTP server answers whole.
inline constexpr std::size_t block_bytes = 32U << 10U;

/// Blocks of remote files, in a folder private to the user. It is never needed: whatever goes
/// wrong with it only means reading from the server. Processes can share it, without locks, since
/// each block carries a checksum.
class DiskCache {
 public:
  /// The blocks of one version of one file.
  class Entry {
   public:
    [[nodiscard]] std::optional<std::string> read(std::uint64_t block, std::size_t size) const;
    void write(std::uint64_t block, std::string_view bytes) const;
    /// Starts again empty, without touching what other readers of the old blocks see.
    void discard();

   private:
    friend class DiskCache;
    void open();
    [[nodiscard]] std::uint64_t checksum(std::uint64_t block, std::string_view bytes) const;

    DiskCache* cache_ = nullptr;
    std::uint64_t key_hash_ = 0;
    std::string path_;
    Descriptor file_;
  };

  explicit DiskCache(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  /// The cache must outlive it.
  Entry open(const std::string& key);

 private:
  /// Removes the entries longest unused, other than `kept`. False if there is still no room.
  bool make_room(std::uint64_t bytes, const std::string& kept);

  std::uint64_t limit_bytes_;
  std::mutex mutex_;
  /// What may be written before the folder is measured again.
  std::uint64_t allowance_bytes_ = 0;
};

}  // namespace tilescope::storage
