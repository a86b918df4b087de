#include "tilescope/core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace tilescope {

std::size_t worker_count() {
  return std::max(1U, std::thread::hardware_concurrency());
}

void for_each_in_parallel(std::size_t count, std::string_view stage, const Progress& progress,
                          const std::function<void(std::size_t worker, std::size_t index)>& work) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto take_turns = [&](std::size_t worker) {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        progress.throw_if_cancelled();
        work(worker, index);
        ++done;
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  const std::size_t workers = std::min(worker_count(), count);
  std::vector<std::future<void>> results;
  results.reserve(workers);
  for (std::size_t worker = 0; worker < workers; ++worker)
    results.push_back(std::async(std::launch::async, take_turns, worker));
  for (std::future<void>& result : results) {
    while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
      progress.notify(stage, static_cast<double>(done) / static_cast<double>(count));
    result.get();
  }
}

}  // namespace tilescope
