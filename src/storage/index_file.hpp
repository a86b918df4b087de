#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/parallel.hpp"
#include "tilescope/core/progress.hpp"

// A file of the index is a stream of bytes in chunks. Each chunk is its length in four bytes and
// then an LZ4 frame with checksums, which are checked before any of its bytes is used.
namespace tilescope::storage {

/// The file is damaged, or would be too large.
class IndexFailure : public std::exception {};

/// Throws IndexFailure or Cancelled.
class IndexWriter {
 public:
  static constexpr bool reads = false;

  using Append = std::function<void(std::string_view)>;

  IndexWriter(Append append, std::uint64_t most_bytes, const Progress& progress);

  void transfer(const void* bytes, std::size_t count) {
    if (count < pending_.capacity() - pending_.size()) {
      pending_.append(static_cast<const char*>(bytes), count);
    } else {
      write_past_batch({static_cast<const char*>(bytes), count});
    }
  }
  /// Returns the file's size.
  std::uint64_t finish();

 private:
  void write_past_batch(std::string_view bytes);
  void write_chunks(std::string_view bytes);

  Append append_;
  std::uint64_t most_bytes_;
  const Progress& progress_;
  std::uint64_t written_bytes_ = 0;
  std::string pending_;
  /// One for each worker.
  std::vector<std::string> frames_;
};

/// Throws IndexFailure or Cancelled.
class IndexReader {
 public:
  static constexpr bool reads = true;

  /// As File::read. It is called on several threads at once.
  using Read = std::function<std::size_t(std::uint64_t offset, std::span<char> buffer)>;

  IndexReader(Read read, const Progress& progress) : read_(std::move(read)), progress_(progress) {}

  void transfer(void* bytes, std::size_t count) {
    if (count < chunk_.size() - used_) {
      std::memcpy(bytes, &chunk_[used_], count);
      used_ += count;
    } else {
      read_past_chunk({static_cast<char*>(bytes), count});
    }
  }
  /// Throws unless all of the file has been read.
  void finish() const;

 private:
  struct Batch {
    /// Those past the count are left from an earlier batch.
    std::vector<std::string> chunks;
    std::size_t count = 0;
    std::uint64_t end_offset = 0;
  };

  void read_past_chunk(std::span<char> bytes);
  void next_chunk();
  /// The few chunks from `offset` on, unpacked on as many cores as are idle.
  void read_batch(std::uint64_t offset, Batch& batch);

  Read read_;
  const Progress& progress_;
  /// One for each worker.
  std::vector<std::string> frames_ = std::vector<std::string>(worker_count());
  Batch batch_;
  std::size_t next_in_batch_ = 0;
  std::string_view chunk_;
  std::size_t used_ = 0;
  Batch next_batch_;
  /// It fills the next batch while this one is used. Last, so that it is waited for first.
  std::optional<JobAhead> job_ahead_;
};

}  // namespace tilescope::storage
