// Rows read straight from a table's pages, against SQLite's reading of the same file.

#include "storage/table_pages.hpp"

#include <catch2/catch.hpp>

#include "support/fixtures.hpp"

namespace tilescope::test {
namespace {

using storage::RecordLayouts;
using storage::TablePages;
using storage::TableRow;
using NumberRows = std::vector<std::vector<std::int64_t>>;

constexpr std::int64_t past_every_row = 1'000'000'000;

/// The rows, and the rowid at which the scan stopped.
std::pair<NumberRows, std::int64_t> scan_pages(const Path& folder, std::int64_t root,
                                               const std::vector<int>& columns, std::int64_t first,
                                               std::int64_t end) {
  const auto file = locate(folder / "profile.pop").open();
  NumberRows rows;
  const auto take = [&](const TableRow& row) {
    std::vector<std::int64_t>& values = rows.emplace_back();
    for (std::size_t column = 0; column < columns.size(); ++column) values.push_back(row[column]);
    return true;
  };
  const std::int64_t stop = TablePages(*file, static_cast<std::uint32_t>(root), columns)
                                .scan(first, end, storage::row_by_row(take));
  return {rows, stop};
}

std::int64_t root_page_of(const Path& folder, const std::string& table) {
  return query_one(folder, "SELECT rootpage FROM sqlite_master WHERE name = '" + table + "'");
}

/// 20,000 rows with gaps in their ids, whose numbers take every width from none to 8 bytes.
void write_numbers(const Path& folder, int page_bytes) {
  write_file(folder / "profile.pop", "");
  edit_profile(folder, "PRAGMA page_size = " + std::to_string(page_bytes) + R"(;
    CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER, name TEXT, b INTEGER);
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 19999)
    INSERT INTO t SELECT i * 3, (1 << (i % 63)) - i % 2, printf('%.*c', i % 90, 'x'), i FROM n)");
}

}  // namespace

TEST_CASE("A table's pages give the numbers that SQLite gives") {
  const Scratch scratch;
  write_numbers(scratch.path(), GENERATE(512, 4096, 65536));
  const std::int64_t first = GENERATE(0, 1, 29'999);
  const std::int64_t end = GENERATE(as<std::int64_t>(), 30'001, past_every_row);
  const auto scanned = scan_pages(scratch.path(), root_page_of(scratch.path(), "t"),
                                  {3, RecordLayouts::rowid_column, 1}, first, end);
  CHECK(scanned.second == end);
  CHECK((scanned.first ==
         query(scratch.path(), "SELECT b, id, a FROM t WHERE id >= " + std::to_string(first) +
                                   " AND id < " + std::to_string(end))));
}

TEST_CASE("Wide rows of thousands of shapes, which come again with other values, are told apart") {
  const Scratch scratch;
  write_file(scratch / "profile.pop", "");
  // With 8, 9, 16, 17, 24 and 25 bytes of header. Up to three words of one are remembered.
  const int middle_columns = GENERATE(2, 3, 10, 11, 18, 19);
  std::string columns;
  std::string values;
  for (int column = 0; column < middle_columns; ++column) {
    columns += "m" + std::to_string(column) + " INTEGER, ";
    values += "i % 2 + (i / " + std::to_string(column + 2) + " % 3) * 200, ";
  }
  edit_profile(scratch.path(), "CREATE TABLE t (id INTEGER PRIMARY KEY, a INTEGER, name TEXT, " +
                                   columns + R"(b INTEGER, c INTEGER);
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 59999)
    INSERT INTO t SELECT i, i << (i % 5 * 8), printf('%.*c', i % 47, 'x'), )" +
                                   values + "i << (i % 3 * 8), i << (i % 4 * 8) FROM n");
  const auto scanned = scan_pages(scratch.path(), root_page_of(scratch.path(), "t"),
                                  {middle_columns + 4, 1, middle_columns + 3}, 0, past_every_row);
  CHECK(scanned.second == past_every_row);
  CHECK((scanned.first == query(scratch.path(), "SELECT c, a, b FROM t")));
}

TEST_CASE("A real profile's variables come from its pages as from SQLite") {
  const Path folder = corpus("firehose-qr");
  const auto position = [&](const std::string& name) {
    return static_cast<int>(query_one(
        folder, "SELECT cid FROM pragma_table_info('vars_info') WHERE name = '" + name + "'"));
  };
  const auto scanned = scan_pages(
      folder, root_page_of(folder, "vars_info"),
      {RecordLayouts::rowid_column, position("size_bytes"), position("bitset")}, 0, past_every_row);
  CHECK(scanned.first.size() > 1000);
  CHECK((scanned.first == query(folder, "SELECT var_id, size_bytes, bitset FROM vars_info")));
}

TEST_CASE("What is no whole number from 0 is marked, and a row that overflows is left to SQLite") {
  const Scratch scratch;
  write_numbers(scratch.path(), 512);
  edit_profile(scratch.path(), R"(
    UPDATE t SET b = NULL WHERE id = 0; UPDATE t SET b = -5 WHERE id = 3;
    UPDATE t SET b = 1.5 WHERE id = 6; UPDATE t SET b = 'x' WHERE id = 9;
    UPDATE t SET name = printf('%.*c', 2000, 'x') WHERE id = 15)");
  const auto scanned =
      scan_pages(scratch.path(), root_page_of(scratch.path(), "t"), {3}, 0, past_every_row);
  CHECK(scanned.first ==
        NumberRows{
            {TableRow::null}, {TableRow::negative}, {TableRow::other}, {TableRow::other}, {4}});
  CHECK(scanned.second > 12);
  CHECK(scanned.second <= 15);
}

TEST_CASE("A table's pages give its texts and blobs, short and long") {
  const Scratch scratch;
  write_numbers(scratch.path(), 4096);
  edit_profile(scratch.path(), R"(
    UPDATE t SET name = CAST(name AS BLOB) WHERE b % 5 = 1; UPDATE t SET name = NULL WHERE b = 7)");
  const auto file = locate(scratch / "profile.pop").open();
  TablePages pages(*file, static_cast<std::uint32_t>(root_page_of(scratch.path(), "t")), {2, 3});
  std::int64_t right = 0;
  const auto check = [&](const TableRow& row) {
    // SQLite's printf gives one character for a count of 0.
    const std::string name(static_cast<std::size_t>(std::max<std::int64_t>(row[1] % 90, 1)), 'x');
    if ((row[1] == 7 ? !row.bytes(0) : row.bytes(0) == name) && !row.bytes(1)) ++right;
    return true;
  };
  pages.scan(0, past_every_row, storage::row_by_row(check));
  CHECK(right == 20'000);
}

TEST_CASE("A scan that refuses a row in the middle of a page goes on from that row") {
  const Scratch scratch;
  write_numbers(scratch.path(), 4096);
  const auto file = locate(scratch / "profile.pop").open();
  TablePages pages(*file, static_cast<std::uint32_t>(root_page_of(scratch.path(), "t")), {3});
  std::int64_t taken = 0;
  const auto take_until = [&taken](std::int64_t refused) {
    return storage::row_by_row([&taken, refused](const TableRow& row) {
      if (row[0] != taken || taken == refused) return false;
      ++taken;
      return true;
    });
  };
  // The rowid is three times the value, and the last that is taken is 3,000.
  CHECK(pages.scan(0, past_every_row, take_until(1001)) == 3001);
  CHECK(pages.scan(3001, past_every_row, take_until(-1)) == past_every_row);
  CHECK(taken == 20'000);
}

TEST_CASE("A scan of pages stops at damage, having given only the rows before it") {
  const Scratch scratch;
  write_numbers(scratch.path(), 512);
  const std::int64_t root = root_page_of(scratch.path(), "t");
  const NumberRows all = query(scratch.path(), "SELECT id FROM t");
  std::string bytes = read_file(scratch / "profile.pop");
  const std::size_t middle = bytes.size() / 1024 * 512;
  SECTION("a page of zeros") {
    bytes.replace(middle, 512, 512, '\0');
  }
  SECTION("a page twice") {
    bytes.replace(middle, 512, bytes.substr(middle - 5120, 512));
  }
  SECTION("cut short") {
    bytes.resize(middle);
  }
  write_file(scratch / "profile.pop", bytes);
  const auto scanned =
      scan_pages(scratch.path(), root, {RecordLayouts::rowid_column}, 0, past_every_row);
  REQUIRE(scanned.first.size() < all.size());
  CHECK(std::equal(scanned.first.begin(), scanned.first.end(), all.begin()));
  CHECK(scanned.second <= all[scanned.first.size()].front());
}

}  // namespace tilescope::test
