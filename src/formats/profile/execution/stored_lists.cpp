#include "formats/profile/execution/stored_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/ranges.hpp"
#include "storage/interruption.hpp"

namespace tilescope::formats::profile {

StoredLists::StoredLists(Reader& reader, CycleLists& lists) : reader_(reader), lists_(lists) {
  if (reader.has("cycles_by_tile")) last_id_ = reader.last_rowid("cycles_by_tile");
  if (last_id_)
    one_row_.emplace(reader.select("cycles_by_tile", {"cycles_by_tile_rle"}, "WHERE id = ?"));
}

std::optional<CycleListId> StoredLists::find(std::int64_t id) {
  if (const auto known = by_id_.find(id); known != by_id_.end()) return known->second;
  if (!one_row_) return std::nullopt;
  const std::int64_t first_id = id / ids_in_batch * ids_in_batch;
  if (read_batches_.insert(first_id).second) {
    add_batch(first_id);
    return find(id);
  }
  // If there is such a row, this gives the reason why it cannot be read.
  if (!one_row_->bind({id}).next()) return std::nullopt;
  return by_id_[id] = lists_.add_runs(one_row_->runs(0, reader_.target().tiles_per_ipu));
}

std::vector<StoredLists::Row> StoredLists::read_blobs(Reader& reader, std::int64_t first_id) {
  // This bounds a batch's memory. A longer blob is read by itself, if a step asks for it.
  const std::size_t longest_blob_bytes = 64 + (std::size_t{16} * reader.target().tiles_per_ipu);
  const std::int64_t end_id = first_id + ids_in_batch;
  std::vector<Row> rows;
  try {
    for (Query row = reader.select("cycles_by_tile", {"id", "cycles_by_tile_rle"},
                                   fmt::format("WHERE id >= {} AND id < {}", first_id, end_id));
         row.next() && std::ssize(rows) < ids_in_batch;) {
      if (row.view(1).size() <= longest_blob_bytes)
        rows.push_back({row.integer(0, first_id, end_id - 1), row.text(1)});
    }
  } catch (const Unavailable&) {
    // It matters only if a step needs one of the rest.
    return rows;
  }
  return rows;
}

std::vector<StoredLists::Row> StoredLists::read_batch(Reader& reader, std::int64_t first_id) {
  std::vector<Row> rows = read_blobs(reader, first_id);
  const std::size_t tiles = reader.target().tiles_per_ipu;
  for_each_stretch_in_parallel(rows.size(), 128, [&](std::size_t first, std::size_t end) {
    RunDecoder decoder;
    for (Row& row : std::span(rows).subspan(first, end - first)) {
      try {
        row.bytes = CycleLists::pack(decoder.decode(row.bytes, tiles));
      } catch (const BlobError&) {
        row.bytes.clear();
      }
    }
  });
  return rows;
}

void StoredLists::read_ahead(std::int64_t first_id) {
  ahead_.job.reset();
  if (first_id > last_id_ || read_batches_.contains(first_id)) return;
  ahead_.first_id = first_id;
  ahead_.job.emplace([this] {
    const Progress silent(reader_.progress().stop_token());
    const Interruption interruption(silent);
    Reader own(reader_.profile(), silent);
    ahead_.rows = read_batch(own, ahead_.first_id);
  });
}

void StoredLists::add_batch(std::int64_t first_id) {
  std::vector<Row> rows;
  if (ahead_.job && ahead_.first_id == first_id) {
    ahead_.job->finish();
    rows = std::exchange(ahead_.rows, {});
  } else {
    rows = read_batch(reader_, first_id);
  }
  read_ahead(first_id + ids_in_batch);
  if (by_id_.empty() && std::ssize(rows) == ids_in_batch)
    make_room(total_of(rows, [](const Row& row) { return std::ssize(row.bytes); }));
  for (const Row& row : rows) {
    if (!row.bytes.empty()) by_id_.try_emplace(row.id, lists_.add_packed(row.bytes));
  }
}

/// Doubling would hold two large copies at once, whereas room that is never used costs only
/// addresses. A damaged file may claim any last id.
void StoredLists::make_room(std::int64_t bytes_of_batch) {
  const auto file_bytes = static_cast<std::int64_t>(reader_.profile().file->size_bytes());
  const std::int64_t lists = std::clamp<std::int64_t>(last_id_.value_or(0), 0, 1 << 24);
  const std::int64_t bytes = std::min(2 * lists * (bytes_of_batch / ids_in_batch), file_bytes);
  lists_.reserve(static_cast<std::size_t>(lists), static_cast<std::size_t>(bytes));
}

}  // namespace tilescope::formats::profile
