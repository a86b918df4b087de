#include "storage/packed/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#include "tilescope/core/part.hpp"

namespace tilescope::storage {
namespace {

constexpr std::size_t packed_piece_bytes = 256U << 10U;

std::string text_or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

PackedEntry describe_entry(archive_entry* header) {
  PackedEntry entry{.name = text_or_empty(archive_entry_pathname(header))};
  if (const char* hard = archive_entry_hardlink(header)) {
    entry.kind = PackedEntry::Kind::HardLink;
    entry.link_target = hard;
  } else if (const char* symbolic = archive_entry_symlink(header)) {
    entry.kind = PackedEntry::Kind::SymbolicLink;
    entry.link_target = symbolic;
  } else if (archive_entry_filetype(header) == AE_IFREG) {
    entry.kind = PackedEntry::Kind::Regular;
  }
  if (archive_entry_size_is_set(header) != 0)
    entry.size_bytes = static_cast<std::uint64_t>(archive_entry_size(header));
  return entry;
}

}  // namespace

ArchiveReader::ArchiveReader(const File& file, Packing packing, const Progress& progress)
    : file_(file),
      packing_(packing),
      progress_(progress),
      archive_(archive_read_new(), archive_read_free),
      utf8_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)) {
  archive* reader = archive_.get();
  // Named one by one, since some of libarchive's other filters run programs.
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_zstd(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_filter_bzip2(reader);
  if (packing == Packing::Archive) {
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
  } else {
    archive_read_support_format_raw(reader);
  }
  archive_read_set_callback_data(reader, this);
  archive_read_set_read_callback(reader, [](archive*, void* self, const void** bytes) {
    return static_cast<ArchiveReader*>(self)->refill(bytes);
  });
  archive_read_set_seek_callback(reader, [](archive*, void* self, la_int64_t offset, int whence) {
    return static_cast<ArchiveReader*>(self)->seek(offset, whence);
  });
}

ArchiveReader::~ArchiveReader() {
  if (utf8_ != nullptr) ::freelocale(utf8_);
}

std::int64_t ArchiveReader::refill(const void** bytes) {
  try {
    progress_.report("Unpacking", offset_, file_.size_bytes());
    buffer_ = file_.read_string(offset_, packed_piece_bytes);
  } catch (...) {
    failure_ = std::current_exception();
    return ARCHIVE_FATAL;
  }
  offset_ += buffer_.size();
  packed_bytes_read_ += buffer_.size();
  *bytes = buffer_.data();
  return std::ssize(buffer_);
}

std::int64_t ArchiveReader::seek(std::int64_t offset, int whence) {
  std::uint64_t from = 0;
  if (whence == SEEK_CUR) from = offset_;
  if (whence == SEEK_END) from = file_.size_bytes();
  const std::uint64_t wanted = from + static_cast<std::uint64_t>(offset);
  if (wanted > file_.size_bytes()) return ARCHIVE_FATAL;
  offset_ = wanted;
  return static_cast<std::int64_t>(offset_);
}

void ArchiveReader::fail() const {
  if (failure_) std::rethrow_exception(failure_);
  // libarchive crashes when it is asked this before it knows the format.
  if (archive_format(archive_.get()) != 0 && archive_read_has_encrypted_entries(archive_.get()) > 0)
    throw_unreadable(file_.display_path(), "is encrypted", "Unpack it with its password first.");
  const std::string why = text_or_empty(archive_error_string(archive_.get()));
  const char* expected = packing_ == Packing::Archive ? "a tar or zip archive" : "compressed";
  throw_unreadable(file_.display_path(),
                   std::string("cannot be unpacked: it is cut short, damaged, or not ") + expected +
                       (why.empty() ? "" : " (" + why + ")"),
                   "Copy it again.");
}

std::optional<PackedEntry> ArchiveReader::next() {
  if (!std::exchange(opened_, true) && archive_read_open1(archive_.get()) != ARCHIVE_OK) fail();
  const std::unique_ptr<std::remove_pointer_t<locale_t>, locale_t (*)(locale_t)> restore(
      ::uselocale(utf8_), ::uselocale);
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(archive_.get(), &header);
  if (status == ARCHIVE_EOF && !failure_) return std::nullopt;
  // A warning is about a name or an attribute that could not be converted.
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
  return describe_entry(header);
}

std::uint64_t ArchiveReader::read_entry(const std::function<void(std::string_view)>& take) {
  // Real reports shrink by 3 to 100 times. A run of zeros shrinks by over 1,000.
  constexpr std::uint64_t highest_ratio = 500;
  constexpr std::uint64_t always_allowed_bytes = 256U << 20U;
  const std::uint64_t read_before = packed_bytes_read_ - buffer_.size();
  std::string piece(packed_piece_bytes, '\0');
  for (std::uint64_t total = 0;;) {
    progress_.throw_if_cancelled();
    const la_ssize_t count = archive_read_data(archive_.get(), piece.data(), piece.size());
    if (count < 0 || failure_) fail();
    if (count == 0) return total;
    total += static_cast<std::uint64_t>(count);
    if (total > most_unpacked_bytes)
      throw_unreadable(file_.display_path(), "unpacks to more than 64 GiB, which is the limit",
                       "Unpack it yourself, and open the folder.");
    if (total > std::max(always_allowed_bytes, highest_ratio * (packed_bytes_read_ - read_before)))
      throw_unreadable(file_.display_path(),
                       "holds a file that unpacks to more than 256 MiB and to more than 500 times "
                       "its packed size, which is the limit",
                       "If it is a report, unpack it yourself, and open the folder.");
    take({piece.data(), static_cast<std::size_t>(count)});
  }
}

bool ArchiveReader::is_one_stream() const {
  return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE ||
         archive_format(archive_.get()) != ARCHIVE_FORMAT_ZIP;
}

}  // namespace tilescope::storage
