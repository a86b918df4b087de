#include "core/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "core/ranges.hpp"

namespace tilescope {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds between_reports{50};

std::atomic<std::size_t> most_threads = 0;
/// Beyond the thread that started the work: the helpers at work, less the cores that are lent.
std::atomic<std::ptrdiff_t> cores_taken = 0;

std::atomic<std::ptrdiff_t> background_jobs = 0;

std::size_t allowed_threads() {
  return std::min(thread_limit().value_or(worker_count()), worker_count());
}

std::ptrdiff_t spare_cores() {
  // Without a limit, a job that only waits for the disk must not slow the others.
  const std::ptrdiff_t starters = thread_limit() ? std::max<std::ptrdiff_t>(background_jobs, 1) : 1;
  return static_cast<std::ptrdiff_t>(allowed_threads()) - starters;
}

bool take_core() {
  for (std::ptrdiff_t taken = cores_taken; taken < spare_cores();) {
    if (cores_taken.compare_exchange_weak(taken, taken + 1)) return true;
  }
  return false;
}

/// Puts them to work in the loops that are under way, if those have calls left.
void offer_idle_cores();

void give_back_core() {
  --cores_taken;
  offer_idle_cores();
}

/// Not valid if no core is idle.
std::future<void> start_on_idle_core(std::function<void()> job) {
  if (!take_core()) return {};
  try {
    return std::async(std::launch::async, [job = std::move(job)] {
      try {
        job();
      } catch (...) {
        give_back_core();
        throw;
      }
      give_back_core();
    });
  } catch (const std::system_error&) {
    // A shared node may limit a user's threads.
    --cores_taken;
    return {};
  }
}

class ParallelLoop;

/// Those that have calls left to start, oldest first.
struct OpenLoops {
  /// It also guards each loop's list of helpers.
  std::mutex mutex;
  std::vector<ParallelLoop*> loops;
};

OpenLoops& open_loops() {
  // Never destroyed, since work may go on while the program ends.
  static auto* const instance = new OpenLoops;
  return *instance;
}

/// Helpers join whenever a core comes free, and leave when a lent one is wanted back.
class ParallelLoop {
 public:
  ParallelLoop(std::size_t count, std::string_view stage, const Progress& progress,
               const std::function<void(std::size_t, std::size_t)>& work)
      : count_(count),
        stage_(stage),
        progress_(progress),
        work_(work),
        helpers_(std::min(allowed_threads(), count) - 1) {}

  void run() {
    // The first call is this thread's.
    std::size_t index = next_++;
    try {
      open();
      for (; index < count_; index = next_++) {
        if (cores_taken < spare_cores()) offer_idle_cores();
        attempt(0, index);
        report();
      }
    } catch (...) {
      close();
      throw;
    }
    close();
    for (const std::future<void>& helper : helpers_) {
      if (!helper.valid()) continue;
      const LentCore lent;
      while (helper.wait_for(between_reports) != std::future_status::ready) report();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  /// The caller holds the lock of the open loops.
  void recruit() {
    for (std::size_t i = 0; i < helpers_.size() && next_ < count_ && cores_taken < spare_cores();
         ++i) {
      std::future<void>& helper = helpers_[i];
      if (helper.valid() && helper.wait_for(Clock::duration()) != std::future_status::ready)
        continue;
      helper = start_on_idle_core([this, i] { help(i + 1); });
      if (!helper.valid()) return;
    }
  }

 private:
  void open() {
    const std::scoped_lock lock(open_loops().mutex);
    open_loops().loops.push_back(this);
  }

  void close() {
    const std::scoped_lock lock(open_loops().mutex);
    std::erase(open_loops().loops, this);
  }

  void help(std::size_t worker) {
    for (std::size_t index = next_++; index < count_; index = next_++) {
      attempt(worker, index);
      if (cores_taken > spare_cores()) break;
    }
  }

  void attempt(std::size_t worker, std::size_t index) {
    try {
      progress_.throw_if_cancelled();
      work_(worker, index);
      ++done_;
    } catch (...) {
      next_ = count_;
      const std::scoped_lock lock(mutex_);
      if (failure_ && failed_index_ < index) return;
      failure_ = std::current_exception();
      failed_index_ = index;
    }
  }

  void report() {
    if (stage_.empty() || Clock::now() - reported_ < between_reports) return;
    reported_ = Clock::now();
    progress_.notify(stage_, static_cast<double>(done_) / static_cast<double>(count_));
  }

  std::size_t count_;
  std::string_view stage_;
  const Progress& progress_;
  const std::function<void(std::size_t, std::size_t)>& work_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  Clock::time_point reported_ = Clock::now();
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::size_t failed_index_ = 0;
  /// Last, so that they are waited for before anything that they use is destroyed.
  std::vector<std::future<void>> helpers_;
};

void offer_idle_cores() {
  const std::scoped_lock lock(open_loops().mutex);
  for (ParallelLoop* loop : open_loops().loops) loop->recruit();
}

}  // namespace

std::size_t worker_count() {
  static const std::size_t cores = [] {
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
      return static_cast<std::size_t>(CPU_COUNT(&allowed));
    return std::max<std::size_t>(1, std::thread::hardware_concurrency());
  }();
  return cores;
}

void limit_threads(std::size_t most) {
  most_threads = most;
}

std::optional<std::size_t> thread_limit() {
  const std::size_t most = most_threads;
  if (most == 0) return std::nullopt;
  return most;
}

void run_as_background_job(const std::function<void()>& job) {
  ++background_jobs;
  job();
  --background_jobs;
}

void for_each_in_parallel(std::size_t count, std::string_view stage, const Progress& progress,
                          const std::function<void(std::size_t worker, std::size_t index)>& work) {
  if (count > 0) ParallelLoop(count, stage, progress, work).run();
}

void for_each_stretch_in_parallel(
    std::size_t count, std::size_t stretch,
    const std::function<void(std::size_t first, std::size_t end)>& work) {
  for_each_in_parallel((count + stretch - 1) / stretch, {}, Progress(),
                       [&](std::size_t, std::size_t part) {
                         work(part * stretch, std::min(count, (part + 1) * stretch));
                       });
}

JobAhead::JobAhead(std::function<void()> job)
    : job_(std::move(job)), helper_(start_on_idle_core(job_)) {}

void JobAhead::finish() {
  if (!helper_.valid()) {
    job_();
    return;
  }
  const LentCore lent;
  helper_.get();
}

LentCore::LentCore() {
  give_back_core();
}

LentCore::~LentCore() {
  ++cores_taken;
}

}  // namespace tilescope
