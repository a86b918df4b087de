#include "storage/index_file.hpp"

#include <lz4frame.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace tilescope::storage {
namespace {

using FrameLength = std::uint32_t;

constexpr std::size_t chunk_bytes = 256U << 10U;
constexpr std::size_t chunks_at_once = 16;

std::size_t checked_lz4(std::size_t result) {
  if (LZ4F_isError(result) != 0) throw IndexFailure();
  return result;
}

/// Returns how much of `frame` it has filled.
std::size_t pack_chunk(std::string_view bytes, std::string& frame) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.blockSizeID = LZ4F_max256KB;
  preferences.frameInfo.blockChecksumFlag = LZ4F_blockChecksumEnabled;
  // A negative level looks for fewer matches. Most of an index is regular enough to shrink anyway.
  preferences.compressionLevel = -4;
  frame.resize(sizeof(FrameLength) + LZ4F_compressFrameBound(bytes.size(), &preferences));
  const auto length = static_cast<FrameLength>(checked_lz4(
      LZ4F_compressFrame(&frame[sizeof(FrameLength)], frame.size() - sizeof(FrameLength),
                         bytes.data(), bytes.size(), &preferences)));
  std::memcpy(frame.data(), &length, sizeof(length));
  return sizeof(length) + length;
}

void unpack_chunk(std::string_view frame, std::string& chunk) {
  LZ4F_dctx* made = nullptr;
  checked_lz4(LZ4F_createDecompressionContext(&made, LZ4F_VERSION));
  const std::unique_ptr<LZ4F_dctx, std::size_t (*)(LZ4F_dctx*)> context(
      made, LZ4F_freeDecompressionContext);
  chunk.resize(chunk_bytes);
  std::size_t unpacked = chunk.size();
  std::size_t taken = frame.size();
  if (LZ4F_decompress(made, chunk.data(), &unpacked, frame.data(), &taken, nullptr) != 0 ||
      taken != frame.size())
    throw IndexFailure();
  chunk.resize(unpacked);
}

}  // namespace

IndexWriter::IndexWriter(Append append, std::uint64_t most_bytes, const Progress& progress)
    : append_(std::move(append)),
      most_bytes_(most_bytes),
      progress_(progress),
      frames_(worker_count()) {
  pending_.reserve(chunk_bytes * chunks_at_once);
}

void IndexWriter::write_past_batch(std::string_view bytes) {
  constexpr std::size_t batch_bytes = chunk_bytes * chunks_at_once;
  finish();
  const std::size_t whole_batches_bytes = bytes.size() / batch_bytes * batch_bytes;
  write_chunks(bytes.substr(0, whole_batches_bytes));
  pending_ = bytes.substr(whole_batches_bytes);
}

void IndexWriter::write_chunks(std::string_view bytes) {
  // Whichever core packs the chunk that is due writes it, while the others go on packing.
  std::mutex mutex;
  std::map<std::size_t, std::string> waiting;
  std::size_t due = 0;
  const auto pack = [&](std::size_t worker, std::size_t chunk) {
    const std::size_t length =
        pack_chunk(bytes.substr(chunk * chunk_bytes, chunk_bytes), frames_[worker]);
    const std::scoped_lock lock(mutex);
    waiting.emplace(chunk, frames_[worker].substr(0, length));
    while (const auto frame = waiting.extract(due)) {
      written_bytes_ += frame.mapped().size();
      if (written_bytes_ > most_bytes_) throw IndexFailure();
      append_(frame.mapped());
      ++due;
    }
  };
  for_each_in_parallel((bytes.size() + chunk_bytes - 1) / chunk_bytes, {}, progress_, pack);
}

std::uint64_t IndexWriter::finish() {
  write_chunks(pending_);
  pending_.clear();
  return written_bytes_;
}

void IndexReader::read_past_chunk(std::span<char> bytes) {
  while (!bytes.empty()) {
    if (used_ == chunk_.size()) next_chunk();
    const std::size_t count = chunk_.copy(bytes.data(), bytes.size(), used_);
    used_ += count;
    bytes = bytes.subspan(count);
  }
}

void IndexReader::next_chunk() {
  if (next_in_batch_ == batch_.count) {
    if (job_ahead_) {
      job_ahead_->finish();
      job_ahead_.reset();
    } else {
      read_batch(batch_.end_offset, next_batch_);
    }
    std::swap(batch_, next_batch_);
    next_in_batch_ = 0;
    if (batch_.count == 0) throw IndexFailure();
    if (batch_.count == chunks_at_once)
      job_ahead_.emplace([this, offset = batch_.end_offset] { read_batch(offset, next_batch_); });
  }
  chunk_ = batch_.chunks[next_in_batch_++];
  used_ = 0;
}

void IndexReader::read_batch(std::uint64_t offset, Batch& batch) {
  std::vector<std::pair<std::uint64_t, FrameLength>> places;
  while (places.size() < chunks_at_once) {
    FrameLength length = 0;
    if (read_(offset, {reinterpret_cast<char*>(&length), sizeof(length)}) != sizeof(length)) break;
    if (length > 2 * chunk_bytes) throw IndexFailure();
    places.emplace_back(offset + sizeof(length), length);
    offset += sizeof(length) + length;
  }
  batch.chunks.resize(chunks_at_once);
  batch.count = places.size();
  batch.end_offset = offset;
  for_each_in_parallel(batch.count, {}, progress_, [&](std::size_t worker, std::size_t chunk) {
    const auto [start, length] = places[chunk];
    std::string& frame = frames_[worker];
    frame.resize(length);
    if (read_(start, frame) != length) throw IndexFailure();
    unpack_chunk(frame, batch.chunks[chunk]);
  });
}

void IndexReader::finish() const {
  char more = 0;
  if (used_ != chunk_.size() || next_in_batch_ != batch_.count ||
      read_(batch_.end_offset, {&more, 1}) != 0)
    throw IndexFailure();
}

}  // namespace tilescope::storage
