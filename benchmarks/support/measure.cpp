#include "support/measure.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <chrono>
#include <fstream>
#include <map>

#include "storage/cache_folder.hpp"
#include "storage/descriptor.hpp"

namespace tilescope::bench {

Path report(const std::string& name) {
  const char* folder = std::getenv("TILESCOPE_BENCH_REPORTS");
  if (folder == nullptr) FAIL("Run this through scripts/bench, which makes the reports.");
  return Path(folder) / name;
}

std::int64_t report_bytes(const Path& folder) {
  std::uintmax_t bytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) bytes += file.file_size();
  return static_cast<std::int64_t>(bytes);
}

std::string program(const std::string& name) {
  return TILESCOPE_BINARY_DIR "/" + name;
}

double seconds_of(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Cost cost_in_child(const std::function<void()>& action) {
  int status = -1;
  rusage usage{};
  pid_t child = 0;
  const double seconds = seconds_of([&] {
    child = ::fork();
    if (child == 0) {
      action();
      ::_exit(0);
    }
    // Its counters are there only until it has been collected.
    siginfo_t ended{};
    ::waitid(P_PID, static_cast<id_t>(child), &ended, WEXITED | WNOWAIT);
  });
  std::map<std::string, double> counters;
  std::ifstream file(fmt::format("/proc/{}/io", child));
  for (std::string name; file >> name;) file >> counters[name];
  ::wait4(child, &status, 0, &usage);
  REQUIRE(status == 0);
  return {seconds, static_cast<double>(usage.ru_maxrss) * 1024, counters.at("syscr:"),
          counters.at("read_bytes:")};
}

void drop_from_cache(const Path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const storage::Descriptor file(::open(entry.path().c_str(), O_RDONLY));
    // Pages that are not yet written would stay.
    REQUIRE(::fdatasync(file.get()) == 0);
    REQUIRE(::posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED) == 0);
  }
}

Cost cost_of(const std::vector<std::string>& command, int runs, Index index) {
  CAPTURE(command);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  Cost best{std::numeric_limits<double>::max()};
  for (int run = 0; run < runs; ++run) {
    if (index == Index::Cleared) storage::CacheFolder::of_indexes().clear();
    best = std::ranges::min(best, cost_in_child([&] {
                              const int nothing = ::open("/dev/null", O_RDWR);
                              for (int stream = 0; stream < 3; ++stream) ::dup2(nothing, stream);
                              ::execvp(arguments.front(), arguments.data());
                              ::_exit(127);
                            }),
                            {}, &Cost::seconds);
  }
  return best;
}

void show(const std::string& what, double figure, double baseline, const char* unit, Bound bound,
          double target_ratio) {
  const double ratio = figure / baseline;
  const bool met = bound == Bound::AtMost ? ratio <= target_ratio : ratio >= target_ratio;
  fmt::print("{:62} {:9.4g} vs {:9.4g} {:4} ratio {:<9.3g} target {} {:<5g} {}\n", what, figure,
             baseline, unit, ratio, bound == Bound::AtMost ? "<=" : ">=", target_ratio,
             met ? "met" : "MISSED");
  std::ignore = std::fflush(stdout);
}

}  // namespace tilescope::bench
