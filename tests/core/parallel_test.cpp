#include "core/parallel.hpp"

#include <atomic>
#include <catch2/catch.hpp>
#include <thread>

namespace tilescope::test {

TEST_CASE("Loops within loops visit each index once, on no more threads than the limit") {
  const std::size_t limit = GENERATE(as<std::size_t>(), 1, 2);
  limit_threads(limit);
  std::vector<std::atomic<int>> visits(200);
  std::atomic<std::size_t> at_work = 0;
  std::atomic<std::size_t> times_over_limit = 0;
  for_each_in_parallel(10, {}, {}, [&](std::size_t, std::size_t outer) {
    for_each_in_parallel(20, {}, {}, [&](std::size_t, std::size_t inner) {
      if (++at_work > limit) ++times_over_limit;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      ++visits[(outer * 20) + inner];
      --at_work;
    });
  });
  limit_threads(0);
  CHECK(std::ranges::all_of(visits, [](const std::atomic<int>& count) { return count == 1; }));
  CHECK(times_over_limit == 0);
}

TEST_CASE("A loop fails as it would on one thread, even when a later index fails first") {
  const auto work = [](std::size_t, std::size_t index) {
    if (index == 3) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (index >= 3) throw std::runtime_error(std::to_string(index));
  };
  CHECK_THROWS_WITH(for_each_in_parallel(100, {}, {}, work), "3");
}

TEST_CASE("A core that comes free joins a loop whose own thread is busy with a long call") {
  if (worker_count() < 2) return;
  limit_threads(2);
  std::promise<void> inner_has_started;
  std::promise<void> second_has_run;
  bool was_joined = false;
  for_each_in_parallel(2, {}, {}, [&](std::size_t, std::size_t outer) {
    // This keeps the other core until the inner loop is under way.
    if (outer == 1) {
      inner_has_started.get_future().wait();
      return;
    }
    for_each_in_parallel(2, {}, {}, [&](std::size_t, std::size_t inner) {
      if (inner == 1) {
        second_has_run.set_value();
        return;
      }
      inner_has_started.set_value();
      was_joined = second_has_run.get_future().wait_for(std::chrono::seconds(60)) ==
                   std::future_status::ready;
    });
  });
  limit_threads(0);
  CHECK(was_joined);
}

TEST_CASE("A job ahead runs once, on another thread only if a core is idle") {
  const std::size_t limit = GENERATE(as<std::size_t>(), 1, 2);
  limit_threads(limit);
  std::vector<std::thread::id> threads;
  JobAhead job([&threads] {
    threads.push_back(std::this_thread::get_id());
    throw std::runtime_error("failed");
  });
  CHECK_THROWS_WITH(job.finish(), "failed");
  limit_threads(0);
  REQUIRE(threads.size() == 1);
  CHECK((threads.front() != std::this_thread::get_id()) == (std::min(limit, worker_count()) == 2));
}

}  // namespace tilescope::test
