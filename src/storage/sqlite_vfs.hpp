#pragma once

#include <exception>
#include <memory>
#include <optional>

#include "storage/page_window.hpp"
#include "tilescope/core/progress.hpp"
#include "tilescope/storage/file_system.hpp"

struct sqlite3;

namespace tilescope::storage {

class PagePrefetcher;

/// What SQLite reads through the VFS.
struct VfsSource {
  std::shared_ptr<const File> file;
  /// The size that SQLite is told. Giving a cut-short file its intended size keeps the pages that
  /// did arrive readable; SQLite would otherwise refuse the whole file.
  std::uint64_t claimed_size_bytes = 0;
  /// Why the last read failed. Exceptions cannot pass through SQLite's C frames.
  std::exception_ptr failure;
  std::shared_ptr<PagePrefetcher> prefetcher;
  /// Only for a file that has no prefetching of its own.
  std::optional<PageWindow> window;
};

/// A read-only connection to an untrusted database in a File. For one thread at a time.
/// It takes no locks and opens no journal, so nothing is written beside the file.
class SqliteConnection {
 public:
  /// `progress` interrupts running statements, and must outlive the connection.
  SqliteConnection(std::shared_ptr<const File> file, std::uint64_t claimed_size_bytes,
                   const Progress& progress);
  SqliteConnection(const SqliteConnection&) = delete;
  SqliteConnection& operator=(const SqliteConnection&) = delete;
  ~SqliteConnection();

  [[nodiscard]] sqlite3* handle() const { return handle_; }
  /// Throws Cancelled, or the storage error, if one of them is why the last call failed.
  void rethrow_interruption();

 private:
  VfsSource source_;
  const Progress& progress_;
  sqlite3* handle_ = nullptr;
};

}  // namespace tilescope::storage
