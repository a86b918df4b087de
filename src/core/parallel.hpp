#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <optional>

#include "tilescope/core/progress.hpp"

namespace tilescope {

/// How many threads one piece of work may use at most: the cores that this process may run on.
std::size_t worker_count();

/// Keeps the threads that compute at once, over all work of this process, to `most`. 0 lifts the
/// limit. No result depends on it.
void limit_threads(std::size_t most);
std::optional<std::size_t> thread_limit();
/// For a job, which must not throw, that runs beside others. Its thread counts towards that limit.
void run_as_background_job(const std::function<void()>& job);

/// Calls `work` for each index below `count`, on the calling thread and on as many others as there
/// are idle cores. `worker` is below worker_count(), is 0 on the calling thread, and no two calls
/// with the same one overlap. Progress is reported on the calling thread, unless `stage` is empty.
/// After an exception no more calls start, and that of the lowest index is thrown again.
void for_each_in_parallel(std::size_t count, std::string_view stage, const Progress& progress,
                          const std::function<void(std::size_t worker, std::size_t index)>& work);

/// The same for elements that are each too little work: `work` takes those from `first` to `end`.
void for_each_stretch_in_parallel(
    std::size_t count, std::size_t stretch,
    const std::function<void(std::size_t first, std::size_t end)>& work);

/// A job that an idle core does before its result is needed. Without one, `finish` does it.
class JobAhead {
 public:
  explicit JobAhead(std::function<void()> job);
  JobAhead(const JobAhead&) = delete;
  JobAhead& operator=(const JobAhead&) = delete;
  /// Waits for a job that has started. One that has not is dropped.
  ~JobAhead() = default;

  /// Returns when the job is done, and throws what it threw. To be called once.
  void finish();

 private:
  std::function<void()> job_;
  std::future<void> helper_;
};

/// While it exists, this thread only waits for others, and parallel work may take its core.
class LentCore {
 public:
  LentCore();
  LentCore(const LentCore&) = delete;
  LentCore& operator=(const LentCore&) = delete;
  ~LentCore();
};

}  // namespace tilescope
