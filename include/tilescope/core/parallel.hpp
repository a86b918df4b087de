#pragma once

#include <cstddef>
#include <functional>

#include "tilescope/core/progress.hpp"

namespace tilescope {

/// How many threads one piece of work may use.
std::size_t worker_count();

/// Calls `work` for each index below `count`, on up to worker_count() threads. `worker` is below
/// that count, and no two calls with the same one overlap. Progress is reported on the calling
/// thread. After an exception no more calls start, and the first is thrown again.
void for_each_in_parallel(std::size_t count, std::string_view stage, const Progress& progress,
                          const std::function<void(std::size_t worker, std::size_t index)>& work);

}  // namespace tilescope
