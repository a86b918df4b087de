#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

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

class LocalFile final : public File {
 public:
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  explicit LocalFile(std::string path)
      : path_(std::move(path)),
        descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0) fail(path_, "cannot be opened", errno);
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
      ::close(descriptor_);
      throw_unreadable(path_, "is not a regular file");
    }
    size_bytes_ = static_cast<std::uint64_t>(status.st_size);
  }
  LocalFile(const LocalFile&) = delete;
  LocalFile& operator=(const LocalFile&) = delete;
  ~LocalFile() override { ::close(descriptor_); }

  [[nodiscard]] const std::string& display_path() const override { return path_; }
  [[nodiscard]] std::uint64_t size_bytes() const override { return size_bytes_; }

  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) const override {
    std::size_t done = 0;
    while (done < buffer.size()) {
      const ssize_t count = ::pread(descriptor_, &buffer[done], buffer.size() - done,
                                    static_cast<off_t>(offset + done));
      if (count == 0) break;
      if (count < 0 && errno != EINTR) fail(path_, "cannot be read", errno);
      if (count > 0) done += static_cast<std::size_t>(count);
    }
    return done;
  }

 private:
  std::string path_;
  int descriptor_;
  std::uint64_t size_bytes_ = 0;
};

class LocalFileSystem final : public FileSystem {
 public:
  [[nodiscard]] std::shared_ptr<const File> open(const std::string& path) const override {
    return std::make_shared<LocalFile>(path);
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
