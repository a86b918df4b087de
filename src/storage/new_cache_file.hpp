#pragma once

#include <filesystem>
#include <string_view>

#include "storage/descriptor.hpp"

namespace tilescope::storage {

/// A file on its way into the cache. It gets its name only when it is whole, so processes may race
/// or be killed. What a killed one leaves is dropped like any unused file. Failures throw
/// std::system_error.
class NewCacheFile {
 public:
  explicit NewCacheFile(const std::filesystem::path& folder);
  NewCacheFile(const NewCacheFile&) = delete;
  NewCacheFile& operator=(const NewCacheFile&) = delete;
  ~NewCacheFile();

  void append(std::string_view bytes);
  /// Waits for the disk, for a file that has no checksum to show what a power cut left of it.
  void sync();
  void publish(const std::filesystem::path& path);

 private:
  std::string temporary_;
  Descriptor file_;
};

}  // namespace tilescope::storage
