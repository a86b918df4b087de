#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "tilescope/core/part.hpp"
#include "tilescope/storage/interruption.hpp"

namespace tilescope {

/// A part that loads once, on whichever thread first asks for it. A cancelled load leaves it
/// unloaded, and a thread that waits for another's load can still be cancelled.
template <typename T>
class Lazy {
 public:
  template <typename Load>
  const Part<T>& get(const Progress& progress, const Load& load) {
    std::unique_lock lock(mutex_);
    while (loading_) {
      progress.throw_if_cancelled();
      settled_.wait_for(lock, std::chrono::milliseconds(20));
    }
    if (part_) return *part_;
    loading_ = true;
    lock.unlock();
    const Interruption interruption(progress);
    try {
      return *settle(Part<T>::from(load));
    } catch (...) {
      settle(std::nullopt);
      throw;
    }
  }

  /// Null until it has loaded.
  const Part<T>* peek() {
    const std::scoped_lock lock(mutex_);
    return part_ ? &*part_ : nullptr;
  }

 private:
  const Part<T>* settle(std::optional<Part<T>> part) {
    const std::scoped_lock lock(mutex_);
    part_ = std::move(part);
    loading_ = false;
    settled_.notify_all();
    return part_ ? &*part_ : nullptr;
  }

  std::mutex mutex_;
  std::condition_variable settled_;
  bool loading_ = false;
  std::optional<Part<T>> part_;
};

}  // namespace tilescope
