#pragma once

#include "formats/profile/profile.hpp"

namespace tilescope::formats::profile {

/// Reads the compiler's estimates, whichever way a table stores them.
class Estimates {
 public:
  explicit Estimates(Reader& reader) : reader_(reader) {}

  /// `columns` followed by the optional ones that `cycles` needs.
  static std::vector<std::string_view> with_cycle_columns(std::vector<std::string_view> columns);
  /// Cycles by tile, from the row's columns that start at `first`. Empty when it has none.
  Values cycles(const Query& row, int first);
  /// The largest of them, without making the list.
  std::optional<Cycles> slowest(const Query& row, int first);
  /// For a per-tile blob whose encoding no real file has shown: whichever reading gives a value
  /// for each tile. Empty for null, and when neither does.
  [[nodiscard]] Values either_encoding(const Query& row, int column) const;

  /// The sum of those values.
  [[nodiscard]] std::optional<std::int64_t> sum_of_either_encoding(const Query& row,
                                                                   int column) const;

 private:
  /// On the row of the list that the row's column names.
  const Query& list(const Query& row, int column, std::int64_t id);

  Reader& reader_;
  std::optional<Query> lookup_;
};

}  // namespace tilescope::formats::profile
