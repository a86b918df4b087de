#include "storage/new_cache_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>

#include <cerrno>
#include <system_error>

namespace tilescope::storage {
namespace {

void require_cached(bool done) {
  if (!done) throw std::system_error(errno, std::generic_category());
}

}  // namespace

NewCacheFile::NewCacheFile(const std::filesystem::path& folder)
    : temporary_(folder / "part-XXXXXX"), file_(::mkostemp(temporary_.data(), O_CLOEXEC)) {
  require_cached(static_cast<bool>(file_));
}

NewCacheFile::~NewCacheFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void NewCacheFile::append(std::string_view bytes) {
  // Passing this limit raises a signal, which kills a program that has not set it aside.
  rlimit limit{};
  const auto end = static_cast<rlim_t>(::lseek(file_.get(), 0, SEEK_CUR)) + bytes.size();
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && end > limit.rlim_cur)
    throw std::system_error(EFBIG, std::generic_category());
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
    require_cached(count >= 0 || errno == EINTR);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

void NewCacheFile::sync() {
  require_cached(::fdatasync(file_.get()) == 0);
}

void NewCacheFile::publish(const std::filesystem::path& path) {
  require_cached(::rename(temporary_.c_str(), path.c_str()) == 0);
  temporary_.clear();
}

}  // namespace tilescope::storage
