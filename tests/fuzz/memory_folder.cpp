#include "fuzz/memory_folder.hpp"

namespace tilescope::fuzz {
namespace {

constexpr std::string_view folder = "/report";

class MemoryFile : public File {
 public:
  MemoryFile(std::string path, std::string bytes)
      : path_(std::move(path)), bytes_(std::move(bytes)) {}

  [[nodiscard]] const std::string& display_path() const override { return path_; }
  [[nodiscard]] std::uint64_t size_bytes() const override { return bytes_.size(); }
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) const override {
    return offset < bytes_.size() && !buffer.empty()
               ? bytes_.copy(buffer.data(), buffer.size(), offset)
               : 0;
  }

 private:
  std::string path_;
  std::string bytes_;
};

class MemoryFileSystem : public FileSystem {
 public:
  explicit MemoryFileSystem(const Files& files) {
    for (const auto& [name, bytes] : files) {
      const std::string path = std::string(folder) + '/' + name;
      files_[path] = std::make_shared<MemoryFile>(path, bytes);
    }
  }

  [[nodiscard]] std::shared_ptr<const File> open(const std::string& path) const override {
    return files_.at(path);
  }
  [[nodiscard]] std::optional<FileInfo> stat(const std::string& path) const override {
    if (path == folder) return FileInfo{path.substr(1), FileInfo::Kind::Folder};
    if (!files_.contains(path)) return std::nullopt;
    return info_of(path);
  }
  [[nodiscard]] std::vector<FileInfo> list(const std::string& path) const override {
    std::vector<FileInfo> entries;
    for (const auto& entry : files_) {
      if (path == folder) entries.push_back(info_of(entry.first));
    }
    return entries;
  }
  [[nodiscard]] std::optional<std::string> real_path(const std::string& path) const override {
    return stat(path) ? std::optional(path) : std::nullopt;
  }
  [[nodiscard]] std::string display_path(const std::string& path) const override { return path; }

 private:
  [[nodiscard]] FileInfo info_of(const std::string& path) const {
    return {path.substr(folder.size() + 1), FileInfo::Kind::Regular, open(path)->size_bytes()};
  }

  std::map<std::string, std::shared_ptr<const File>> files_;
};

}  // namespace

Location memory_folder(const Files& files) {
  return {std::make_shared<MemoryFileSystem>(files), std::string(folder)};
}

}  // namespace tilescope::fuzz
