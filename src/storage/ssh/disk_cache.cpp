#include "storage/ssh/disk_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "tilescope/storage/ssh.hpp"

namespace tilescope {
namespace {

namespace fs = std::filesystem;

/// A block's slot has its checksum first, and takes whole pages so that holes stay holes.
constexpr std::size_t slot_bytes = storage::block_bytes + 4096;

/// Empty when the user has no home. The name carries the format's version.
fs::path cache_folder() {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (chosen != nullptr && chosen[0] == '/') return fs::path(chosen) / "tilescope/remote-1";
  return home != nullptr && home[0] == '/' ? fs::path(home) / ".cache/tilescope/remote-1"
                                           : fs::path();
}

struct Stored {
  std::int64_t used_ns;
  std::uint64_t bytes;
  std::string path;
};

/// Longest unused first.
std::vector<Stored> stored_entries() {
  std::vector<Stored> entries;
  std::error_code error;
  for (fs::directory_iterator entry(cache_folder(), error), end; !error && entry != end;
       entry.increment(error)) {
    if (struct stat status{};
        ::lstat(entry->path().c_str(), &status) == 0 && S_ISREG(status.st_mode))
      entries.push_back({(status.st_mtim.tv_sec * 1'000'000'000) + status.st_mtim.tv_nsec,
                         static_cast<std::uint64_t>(status.st_blocks) * 512, entry->path()});
  }
  std::ranges::sort(entries, {}, &Stored::used_ns);
  return entries;
}

std::uint64_t bytes_of(const std::vector<Stored>& entries) {
  std::uint64_t bytes = 0;
  for (const Stored& entry : entries) bytes += entry.bytes;
  return bytes;
}

bool make_private(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder.parent_path(), error);
  ::mkdir(folder.c_str(), 0700);
  struct stat status {};
  return ::stat(folder.c_str(), &status) == 0 && status.st_uid == ::geteuid() &&
         ::chmod(folder.c_str(), 0700) == 0;
}

}  // namespace

std::uint64_t remote_cache_bytes() {
  return bytes_of(stored_entries());
}

void clear_remote_cache() {
  for (const Stored& entry : stored_entries()) ::unlink(entry.path.c_str());
}

namespace storage {

DiskCache::Entry DiskCache::open(const std::string& key) {
  Entry entry;
  entry.cache_ = this;
  entry.key_hash_ = std::hash<std::string>()(key);
  if (const fs::path folder = cache_folder();
      limit_bytes_ > 0 && !folder.empty() && make_private(folder)) {
    entry.path_ = folder / fmt::format("{:016x}", entry.key_hash_);
    entry.open();
  }
  return entry;
}

bool DiskCache::make_room(std::uint64_t bytes, const std::string& kept) {
  const std::scoped_lock lock(mutex_);
  if (allowance_bytes_ < bytes) {
    const std::uint64_t wanted = std::clamp<std::uint64_t>(limit_bytes_ / 16, bytes, 64U << 20U);
    const std::vector<Stored> entries = stored_entries();
    std::uint64_t used = bytes_of(entries);
    for (const Stored& entry : entries) {
      if (used + wanted > limit_bytes_ && entry.path != kept && ::unlink(entry.path.c_str()) == 0)
        used -= std::min(used, entry.bytes);
    }
    if (used + wanted > limit_bytes_) return false;
    allowance_bytes_ = wanted;
  }
  allowance_bytes_ -= bytes;
  return true;
}

void DiskCache::Entry::open() {
  file_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600));
  if (file_) ::futimens(file_.get(), nullptr);
}

void DiskCache::Entry::discard() {
  if (!file_) return;
  ::unlink(path_.c_str());
  open();
}

std::uint64_t DiskCache::Entry::checksum(std::uint64_t block, std::string_view bytes) const {
  // Never 0, which a hole reads as.
  return (std::hash<std::string_view>()(bytes) ^ key_hash_ ^ (block << 1U)) | 1U;
}

std::optional<std::string> DiskCache::Entry::read(std::uint64_t block, std::size_t size) const {
  std::uint64_t stored = 0;
  const auto at = static_cast<off_t>(block * slot_bytes);
  if (!file_ || ::pread(file_.get(), &stored, sizeof(stored), at) <= 0 || stored == 0)
    return std::nullopt;
  std::string bytes(size, '\0');
  const bool whole = ::pread(file_.get(), bytes.data(), size, at + off_t{sizeof(stored)}) ==
                     static_cast<ssize_t>(size);
  return whole && stored == checksum(block, bytes) ? std::optional(std::move(bytes)) : std::nullopt;
}

void DiskCache::Entry::write(std::uint64_t block, std::string_view bytes) const {
  // An entry that was removed must not grow unseen.
  if (struct stat status{}; !file_ || ::fstat(file_.get(), &status) != 0 || status.st_nlink == 0 ||
                            !cache_->make_room(slot_bytes, path_))
    return;
  const std::uint64_t sum = checksum(block, bytes);
  const std::string slot =
      std::string(reinterpret_cast<const char*>(&sum), sizeof(sum)).append(bytes);
  // A short write fails its checksum.
  std::ignore =
      ::pwrite(file_.get(), slot.data(), slot.size(), static_cast<off_t>(block * slot_bytes));
}

}  // namespace storage
}  // namespace tilescope
