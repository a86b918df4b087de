#include "formats/profile/blobs.hpp"

#include <catch2/catch.hpp>

namespace tilescope::test {

using namespace formats::profile;
using namespace std::string_view_literals;

TEST_CASE("Varints end at the byte with the high bit") {
  CHECK(decode_varints("\x83\x16\xfe\x0d\x00\x80"sv) == Values{3, 2942, 212'992});
  CHECK(decode_varints("").empty());
  CHECK_THROWS_WITH(decode_varints("\x83\x16"), "it ends inside a number");
  CHECK_THROWS_WITH(decode_varints("\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\x7f\xff"),
                    "a number is too large");
}

TEST_CASE("Run lengths have literal and repeated blocks") {
  Values expected(1472, 0);
  expected[0] = 4;
  CHECK(decode_run_lengths("\x83\x84\x16\xfe\x80", 1472) == expected);
  // Three sevens, then the literals 1 and 2.
  const std::string_view mixed = "\x86\x87\x85\x81\x82";
  CHECK(decode_run_lengths(mixed, 5) == Values{7, 7, 7, 1, 2});
  CHECK(sum_run_lengths(mixed, 5, 1, 4) == 15);
  CHECK_THROWS_WITH(sum_run_lengths(mixed, 6, 0, 1), "it has 5 values where 6 are expected");
  CHECK_THROWS_AS(decode_run_lengths("\x85\x81", 5), BlobError);
}

TEST_CASE("A run that claims billions of values is refused before it is expanded") {
  CHECK_THROWS_WITH(decode_run_lengths("\x7f\x7f\x7f\x7f\xfe\x81", 1472),
                    "it has more than 1472 values");
}

TEST_CASE("Varints of one, two and three bytes are read in any order, and at the blob's end") {
  const std::vector<std::pair<std::string, std::int64_t>> numbers{
      {"\x80", 0},
      {"\xff", 127},
      {"\x01\x80", 128},
      {"\x7f\xff", 16'383},
      {std::string("\x01\x00\x80"sv), 16'384}};
  for (const auto& [first_bytes, first] : numbers) {
    for (const auto& [second_bytes, second] : numbers)
      CHECK(decode_varints(first_bytes + second_bytes) == Values{first, second});
  }
}

TEST_CASE("Equal neighbours are one run, whatever list was decoded before") {
  RunDecoder decoder;
  const auto runs_of = [&decoder](std::string_view blob, std::size_t count) {
    Values tiles_and_cycles;
    for (const auto [tiles, cycles] : decoder.decode(blob, count))
      tiles_and_cycles.insert(tiles_and_cycles.end(), {static_cast<std::int64_t>(tiles), cycles});
    return tiles_and_cycles;
  };
  // Three sevens, no fives, and then the literals 7, 2 and 2.
  CHECK(runs_of("\x86\x87\x80\x85\x87\x87\x82\x82", 6) == Values{4, 7, 2, 2});
  CHECK(runs_of("\x84\x82", 2) == Values{2, 2});
  CHECK_THROWS_WITH(runs_of("\x84\x82", 3), "it has 2 values where 3 are expected");
}

}  // namespace tilescope::test
