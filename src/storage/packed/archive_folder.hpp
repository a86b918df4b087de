#pragma once

#include <map>

#include "storage/packed/package.hpp"

namespace tilescope::storage {

/// An archive's entries as a tree of folders. Its paths are relative, and empty for the top.
class ArchiveFolder {
 public:
  ArchiveFolder(Location archive, const FileInfo& info, const NameTest& likely);

  [[nodiscard]] const Location& archive() const { return archive_; }
  [[nodiscard]] const std::optional<Absence>& defect() const { return listing_.defect; }

  [[nodiscard]] std::optional<FileInfo> stat(const std::string& path) const;
  [[nodiscard]] std::vector<FileInfo> list(const std::string& path) const;
  [[nodiscard]] std::shared_ptr<const File> open(const std::string& path) const;

 private:
  /// The position of the regular entry that a path leads to, through links within the archive.
  [[nodiscard]] std::optional<std::size_t> regular_entry(std::string path) const;

  Location archive_;
  std::int64_t modified_ns_;
  std::shared_ptr<const Package> package_;
  Package::Listing listing_;
  std::map<std::string, std::size_t> positions_;
};

}  // namespace tilescope::storage
