#include "core/numbering.hpp"

#include <catch2/catch.hpp>
#include <map>

namespace tilescope::test {

TEST_CASE("Keys are numbered in the order in which they first come, as a map numbers them") {
  Numbering<3> numbering;
  std::map<Numbering<3>::Key, std::uint32_t> expected;
  int wrong = 0;
  for (std::uint32_t step = 0; step < 50'000; ++step) {
    const Numbering<3>::Key key{step % 7, step % 11 << 20U, ~(step % 130)};
    const std::uint32_t number = expected.try_emplace(key, expected.size()).first->second;
    if (numbering.number_of(key) != number || numbering[number] != key ||
        numbering.is_number_of(key, number + 1))
      ++wrong;
  }
  CHECK(wrong == 0);
  CHECK(numbering.size() == 7 * 11 * 130);
}

}  // namespace tilescope::test
