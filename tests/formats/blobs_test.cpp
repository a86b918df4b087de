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

}  // namespace tilescope::test
