#pragma once

#include <unordered_map>
#include <unordered_set>

#include "core/parallel.hpp"
#include "formats/profile/profile.hpp"

namespace tilescope::formats::profile {

/// Reads the rows of cycles_by_tile into a trace's lists, as its steps ask for them. They mostly
/// ask in order, so a row's neighbours are decoded with it, and idle cores go on to the next batch.
class StoredLists {
 public:
  StoredLists(Reader& reader, CycleLists& lists);

  [[nodiscard]] bool has_any() const { return last_id_.has_value(); }
  /// Empty for an id that the table lacks. Throws Unavailable if that row cannot be read.
  std::optional<CycleListId> find(std::int64_t id);

 private:
  static constexpr std::int64_t ids_in_batch = 4096;

  struct Row {
    std::int64_t id = 0;
    /// The blob, and then the packed list. Empty if that cannot be decoded.
    std::string bytes;
  };
  struct BatchAhead {
    std::int64_t first_id = 0;
    std::vector<Row> rows;
    /// It fills `rows`.
    std::optional<JobAhead> job;
  };

  /// As far as they can be read.
  static std::vector<Row> read_blobs(Reader& reader, std::int64_t first_id);
  static std::vector<Row> read_batch(Reader& reader, std::int64_t first_id);
  void read_ahead(std::int64_t first_id);
  /// Leaves out the rows that cannot be read.
  void add_batch(std::int64_t first_id);
  void make_room(std::int64_t bytes_of_batch);

  Reader& reader_;
  CycleLists& lists_;
  std::optional<std::int64_t> last_id_;
  std::unordered_map<std::int64_t, CycleListId> by_id_;
  /// The first id of each.
  std::unordered_set<std::int64_t> read_batches_;
  std::optional<Query> one_row_;
  BatchAhead ahead_;
};

}  // namespace tilescope::formats::profile
