#include "tilescope/storage/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "storage/descriptor.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope {
namespace {

namespace fs = std::filesystem;

void require(bool done, const std::string& path) {
  if (!done) throw_unreadable(path, "cannot be written: " + std::generic_category().message(errno));
}

void write_directly(const std::string& actual, const std::string& path,
                    const std::function<void(std::ostream&)>& write) {
  std::ofstream file(actual, std::ios::binary);
  require(file.is_open(), path);
  write(file);
  file.close();
  require(!file.fail(), path);
}

bool reaches_disk(const std::string& path) {
  const storage::Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file && ::fsync(file.get()) == 0;
}

}  // namespace

void write_atomically(const std::string& path, const std::function<void(std::ostream&)>& write) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    write_directly(path, path, write);
    return;
  }
  // Through a link, and not over it.
  const std::string target = fs::exists(old) ? fs::canonical(path).string() : path;
  const std::string partial = target + "." + std::to_string(::getpid()) + ".part";
  try {
    write_directly(partial, path, write);
    if (fs::exists(old)) fs::permissions(partial, old.permissions(), error);
    require(reaches_disk(partial) && ::rename(partial.c_str(), target.c_str()) == 0, path);
  } catch (...) {
    fs::remove(partial, error);
    throw;
  }
}

}  // namespace tilescope
