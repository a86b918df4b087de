#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/profile/blobs.hpp"
#include "storage/sqlite_vfs.hpp"
#include "tilescope/model/target.hpp"

struct sqlite3_stmt;

namespace tilescope::formats::profile {

/// A SELECT over one table. Each accessor checks the value's type and range, and throws
/// Unavailable naming the file, table and column.
class Query {
 public:
  struct Origin {
    std::string file;
    std::string table;
    std::vector<std::string> columns;
  };

  Query(storage::SqliteConnection& connection, const std::string& sql, Origin origin);

  /// Moves to the next row; false at the end.
  bool next();
  /// Starts again, with new values for the statement's parameters.
  Query& bind(std::initializer_list<std::int64_t> values);

  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column, std::int64_t least = 0,
                                     std::int64_t most = largest_value) const;
  [[nodiscard]] std::int64_t any_integer(int column) const {
    return integer(column, std::numeric_limits<std::int64_t>::min(),
                   std::numeric_limits<std::int64_t>::max());
  }
  [[nodiscard]] std::optional<std::int64_t> optional_integer(int column) const {
    return is_null(column) ? std::nullopt : std::optional(integer(column));
  }
  /// A number from 0 to 1.
  [[nodiscard]] double fraction(int column) const;
  /// A number below `count`.
  [[nodiscard]] std::uint32_t index(
      int column, std::size_t count = std::numeric_limits<std::uint32_t>::max()) const {
    return static_cast<std::uint32_t>(integer(column, 0, static_cast<std::int64_t>(count) - 1));
  }
  template <typename IdType>
  [[nodiscard]] std::optional<IdType> optional_id(int column) const {
    return is_null(column) ? std::nullopt : std::optional(IdType{index(column)});
  }
  /// Text or a blob; empty for null. Valid until the next row.
  [[nodiscard]] std::string_view view(int column) const;
  [[nodiscard]] std::string text(int column) const { return std::string(view(column)); }

  [[nodiscard]] Values varints(int column) const;
  [[nodiscard]] Values varints(int column, std::size_t count) const;
  [[nodiscard]] Values run_lengths(int column, std::size_t count) const;
  [[nodiscard]] Values run_lengths_up_to(int column, std::size_t most) const;
  /// Valid until the next call.
  [[nodiscard]] std::span<const CycleLists::Run> runs(int column, std::size_t count) const;
  /// A run-length list of at most `most` differences, as running sums.
  [[nodiscard]] Values running_sums(int column, std::size_t most) const;
  /// The sum over `tiles` of a run-length list with a value for each of `count` tiles.
  [[nodiscard]] std::int64_t run_length_sum(int column, std::size_t count, TileRange tiles) const;

  [[noreturn]] void fail(int column, std::string_view problem) const;

 private:
  [[noreturn]] void fail_in_sqlite() const;
  template <typename Decode>
  auto decode(int column, const Decode& decoder) const;

  storage::SqliteConnection* connection_;
  Origin origin_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  mutable RunDecoder run_decoder_;
};

}  // namespace tilescope::formats::profile
