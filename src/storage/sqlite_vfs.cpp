#include "storage/sqlite_vfs.hpp"

#include <sqlite3.h>

#include <utility>

#include "storage/page_prefetcher.hpp"
#include "storage/vfs_defaults.hpp"
#include "tilescope/core/part.hpp"
#include "tilescope/core/text.hpp"

namespace tilescope::storage {
namespace {

constexpr const char* vfs_name = "tilescope";
constexpr int instructions_between_cancel_checks = 20'000;
constexpr int largest_row_bytes = 256 * 1024 * 1024;

struct VfsFile {
  sqlite3_file base;
  VfsSource* source;
};

// sqlite3_open_v2 calls xOpen on the calling thread. Handing the source over this way keeps paths
// out of SQLite, which would read '?', '#' and '%' in them as URI syntax.
thread_local VfsSource* source_being_opened = nullptr;

VfsSource& source_of(sqlite3_file* file) {
  return *reinterpret_cast<VfsFile*>(file)->source;
}

int read_pages(sqlite3_file* file, void* buffer, int amount, sqlite3_int64 offset) {
  VfsSource& source = source_of(file);
  try {
    const std::span bytes(static_cast<char*>(buffer), static_cast<std::size_t>(amount));
    const auto start = static_cast<std::uint64_t>(offset);
    const std::size_t count = source.window ? source.window->read(*source.file, start, bytes)
                                            : source.file->read(start, bytes);
    if (count == bytes.size()) {
      source.prefetcher->note(start, bytes);
      return SQLITE_OK;
    }
    const std::uint64_t size = source.file->size_bytes();
    if (size >= source.claimed_size_bytes) {
      throw_unreadable(source.file->display_path(), "was cut short after it was opened",
                       "Reload the report.");
    }
    throw_unreadable(source.file->display_path(),
                     "is cut short: it has " + format_count(static_cast<Bytes>(size)) + " of " +
                         format_count(static_cast<Bytes>(source.claimed_size_bytes), "byte"),
                     "Wait until it is written, or copy it again.");
  } catch (...) {
    source.failure = std::current_exception();
    return SQLITE_IOERR_READ;
  }
}

sqlite3_io_methods make_io_methods() {
  sqlite3_io_methods methods = unshared_file_methods();
  methods.xRead = read_pages;
  methods.xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; };
  methods.xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; };
  methods.xFileSize = [](sqlite3_file* file, sqlite3_int64* size) {
    *size = static_cast<sqlite3_int64>(source_of(file).claimed_size_bytes);
    return SQLITE_OK;
  };
  methods.xDeviceCharacteristics = [](sqlite3_file*) { return SQLITE_IOCAP_IMMUTABLE; };
  return methods;
}

int open_file(sqlite3_vfs* /*vfs*/, const char* /*name*/, sqlite3_file* file, int flags,
              int* out_flags) {
  static const sqlite3_io_methods methods = make_io_methods();
  file->pMethods = nullptr;
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0 || source_being_opened == nullptr) return SQLITE_CANTOPEN;
  reinterpret_cast<VfsFile*>(file)->source = source_being_opened;
  file->pMethods = &methods;
  if (out_flags != nullptr) *out_flags = SQLITE_OPEN_READONLY;
  return SQLITE_OK;
}

void register_vfs() {
  static sqlite3_vfs vfs = [] {
    sqlite3_vfs ours = vfs_without_paths(vfs_name);
    ours.szOsFile = sizeof(VfsFile);
    ours.xOpen = open_file;
    return ours;
  }();
  [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 0);
}

}  // namespace

SqliteConnection::SqliteConnection(std::shared_ptr<const File> file,
                                   std::uint64_t claimed_size_bytes, const Progress& progress)
    : source_{std::move(file), claimed_size_bytes, nullptr}, progress_(progress) {
  register_vfs();
  const auto* const remote = dynamic_cast<const Prefetching*>(source_.file.get());
  source_.prefetcher = std::make_shared<PagePrefetcher>(remote);
  if (remote == nullptr) source_.window.emplace();
  source_being_opened = &source_;
  const int status =
      sqlite3_open_v2("report", &handle_, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, vfs_name);
  source_being_opened = nullptr;
  if (status != SQLITE_OK) {
    sqlite3_close(handle_);
    rethrow_interruption();
    throw_unreadable(source_.file->display_path(),
                     std::string("SQLite cannot open it: ") + sqlite3_errstr(status));
  }
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                            SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_DQS_DML}) {
    sqlite3_db_config(handle_, feature, 0, nullptr);
  }
  // A generated column can compute a value of any size.
  sqlite3_limit(handle_, SQLITE_LIMIT_LENGTH, largest_row_bytes);
  sqlite3_progress_handler(
      handle_, instructions_between_cancel_checks,
      [](void* self) {
        return static_cast<SqliteConnection*>(self)->progress_.cancelled() ? 1 : 0;
      },
      this);
  // A damaged file fails here too, and again with its reason at the first query.
  sqlite3_exec(handle_, "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON", nullptr, nullptr,
               nullptr);
}

SqliteConnection::~SqliteConnection() {
  sqlite3_close(handle_);
}

void SqliteConnection::rethrow_interruption() {
  progress_.throw_if_cancelled();
  if (source_.failure) std::rethrow_exception(std::exchange(source_.failure, nullptr));
}

}  // namespace tilescope::storage
