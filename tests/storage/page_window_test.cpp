#include "storage/page_window.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>
#include <random>

namespace tilescope::test {
namespace {

constexpr std::size_t window_page_bytes = 4096;

/// Random bytes, which count how they are read.
class CountedBytes final : public File {
 public:
  explicit CountedBytes(std::size_t size_bytes) : bytes(size_bytes, '\0') {
    std::ranges::generate(bytes, std::minstd_rand(static_cast<unsigned>(size_bytes)));
  }

  [[nodiscard]] const std::string& display_path() const override { return path_; }
  [[nodiscard]] std::uint64_t size_bytes() const override { return bytes.size(); }
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> buffer) const override {
    const std::size_t count =
        bytes.copy(buffer.data(), buffer.size(), std::min<std::size_t>(offset, bytes.size()));
    ++reads;
    bytes_read += count;
    return count;
  }

  std::string bytes;
  mutable std::size_t reads = 0;
  mutable std::size_t bytes_read = 0;

 private:
  std::string path_ = "bytes";
};

/// Returns how many of them came out wrong.
int read_through_window(const CountedBytes& file, const std::vector<std::size_t>& pages) {
  storage::PageWindow window;
  int wrong = 0;
  for (const std::size_t page : pages) {
    std::string bytes(window_page_bytes, '\0');
    bytes.resize(window.read(file, page * window_page_bytes, bytes));
    const std::size_t offset = std::min(page * window_page_bytes, file.bytes.size());
    if (bytes != file.bytes.substr(offset, window_page_bytes)) ++wrong;
  }
  return wrong;
}

}  // namespace

TEST_CASE("Pages in order take few reads, up to the end of a file that is cut within a page") {
  const CountedBytes file((1000 * window_page_bytes) + 100);
  std::vector<std::size_t> pages(1002);
  std::iota(pages.begin(), pages.end(), 0);
  CHECK(read_through_window(file, pages) == 0);
  CHECK(file.reads < 50);
}

TEST_CASE("Pages in short stretches here and there read less than twice their bytes") {
  const CountedBytes file(1000 * window_page_bytes);
  const std::size_t stretch = GENERATE(as<std::size_t>(), 1, 2, 5, 9);
  std::vector<std::size_t> pages;
  for (std::size_t start = 1; start <= 100; ++start) {
    for (std::size_t page = 0; page < stretch; ++page) pages.push_back((start * 371 % 980) + page);
  }
  CHECK(read_through_window(file, pages) == 0);
  CHECK(file.bytes_read < 2 * pages.size() * window_page_bytes);
  if (stretch <= 2) CHECK(file.bytes_read == pages.size() * window_page_bytes);
}

}  // namespace tilescope::test
