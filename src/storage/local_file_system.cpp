#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "storage/local_file.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/storage/file_system.hpp"

namespace tilescope {
namespace {

[[noreturn]] void fail(const std::string& path, const char* action, int error_number) {
  throw_unreadable(path,
                   std::string(action) + ": " + std::generic_category().message(error_number));
}

FileInfo info_of(std::string name, const struct stat& status) {
  FileInfo info{.name = std::move(name)};
  if (S_ISREG(status.st_mode)) info.kind = FileInfo::Kind::Regular;
  if (S_ISDIR(status.st_mode)) info.kind = FileInfo::Kind::Folder;
  info.size_bytes = static_cast<std::uint64_t>(status.st_size);
  info.modified_ns = (status.st_mtim.tv_sec * 1'000'000'000) + status.st_mtim.tv_nsec;
  return info;
}

class LocalFileSystem final : public FileSystem {
 public:
  [[nodiscard]] std::shared_ptr<const File> open(const std::string& path) const override {
    return storage::open_local_file(path);
  }

  [[nodiscard]] std::optional<FileInfo> stat(const std::string& path) const override {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0)
      return info_of(path.substr(path.rfind('/') + 1), status);
    if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
    fail(path, "cannot be reached", errno);
  }

  [[nodiscard]] std::vector<FileInfo> list(const std::string& path) const override {
    std::vector<FileInfo> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      // A broken link stays in the list, as Kind::Other.
      struct stat status {};
      if (::stat(entry->path().c_str(), &status) != 0) status = {};
      entries.push_back(info_of(entry->path().filename().string(), status));
    }
    if (error) fail(path, "cannot be listed", error.value());
    std::ranges::sort(entries, {}, &FileInfo::name);
    return entries;
  }

  [[nodiscard]] std::optional<std::string> real_path(const std::string& path) const override {
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::canonical(path, error);
    return error ? std::nullopt : std::optional(resolved.string());
  }

  [[nodiscard]] std::string display_path(const std::string& path) const override { return path; }
};

}  // namespace

std::shared_ptr<const FileSystem> local_file_system() {
  static const auto instance = std::make_shared<const LocalFileSystem>();
  return instance;
}

}  // namespace tilescope
