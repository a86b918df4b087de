#include "tilescope/core/text.hpp"

#include <catch2/catch.hpp>

#include "core/string_pool.hpp"
#include "core/table_of.hpp"

namespace tilescope::test {

TEST_CASE("Numbers are grouped and sizes rounded to three digits") {
  CHECK(format_count(0) == "0");
  CHECK(format_count(-123) == "-123");
  CHECK(format_count(-1'234'567) == "-1,234,567");
  CHECK(format_count(1, "tile") == "1 tile");
  CHECK(format_bytes(1023) == "1,023 B");
  CHECK(format_bytes(638'976) == "624 KiB");
  CHECK(format_bytes(-1536) == "-1.50 KiB");
  CHECK(format_bytes(1'048'575) == "1.00 MiB");
  CHECK(format_bytes_exact(32'804) == "32,804 bytes (32.0 KiB)");
  CHECK(format_microseconds(162'095) == "162 ms");
}

TEST_CASE("Report text cannot drive a terminal") {
  CHECK(printable("a\x1b[2Jb\n") == "a\\x1b[2Jb\\x0a");
  CHECK(printable("\xc2\x9b"
                  "31m") == "\\u009b31m");
  CHECK(printable("\xff\xc0\xaf\xe4\xb8") == "\\xff\\xc0\\xaf\\xe4\\xb8");
  CHECK(printable("报告 é") == "报告 é");
  CHECK(printable(" plain~") == " plain~");
  CHECK(printable(" \x1f~") == " \\x1f~");
  CHECK(printable("~\x7f ") == "~\\x7f ");
  CHECK(printable("caf\xc3\xa9 \xff") == "caf\xc3\xa9 \\xff");
}

TEST_CASE("CSV quotes text and defuses formulas but leaves numbers bare") {
  struct Row {
    std::string name;
    std::optional<std::int64_t> size;
  };
  const Table table = TableOf<Row>({{"=cmd()", -5}, {"a,\"b\"", std::nullopt}, {" @x", 1000}})
                          .add("Name", Unit::Text, &Row::name)
                          .add("Size", Unit::Size, &Row::size)
                          .table();
  CHECK(to_csv(table) == "Name,Size (bytes)\n'=cmd(),-5\n\"a,\"\"b\"\"\",\n' @x,1000\n");
  CHECK(display_text(Cell(), Unit::Size) == "—");
  CHECK(display_text(std::int64_t{1200}, Unit::SizeDifference) == "+1,200");
}

TEST_CASE("A string pool gives equal strings one id as it grows") {
  StringPool pool;
  std::vector<StringId> ids(1000);
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = pool.intern(std::to_string(i));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    REQUIRE(pool.intern(std::to_string(i)) == ids[i]);
    REQUIRE(pool[ids[i]] == std::to_string(i));
  }
  CHECK(pool.intern("") == StringId{0});
  CHECK(pool.size() == 1001);
}

}  // namespace tilescope::test
