#include "storage/index_file.hpp"

#include <catch2/catch.hpp>
#include <numeric>

namespace tilescope::test {

TEST_CASE("An index file of many batches comes back whole, and damage late in it is found") {
  // A batch holds 2^20 of these, so the first count ends exactly with one.
  std::vector<std::uint32_t> numbers(GENERATE(as<std::size_t>(), 3U << 20U, 3'333'333));
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::size_t size_bytes = std::span(numbers).size_bytes();
  const Progress progress;
  std::string file;
  storage::IndexWriter writer([&file](std::string_view bytes) { file += bytes; }, 2 * size_bytes,
                              progress);
  writer.transfer(numbers.data(), size_bytes);
  writer.finish();
  const auto read_back = [&] {
    storage::IndexReader reader(
        [&file](std::uint64_t offset, std::span<char> buffer) {
          return file.copy(buffer.data(), buffer.size(),
                           std::min<std::size_t>(offset, file.size()));
        },
        progress);
    std::vector<std::uint32_t> read(numbers.size());
    reader.transfer(read.data(), size_bytes);
    reader.finish();
    return read;
  };
  CHECK((read_back() == numbers));
  SECTION("a changed byte") {
    ++file[file.size() / 10 * 9];
  }
  SECTION("cut short") {
    file.resize(file.size() / 10 * 9);
  }
  SECTION("more after its end") {
    file += "more bytes";
  }
  CHECK_THROWS_AS(read_back(), storage::IndexFailure);
}

}  // namespace tilescope::test
