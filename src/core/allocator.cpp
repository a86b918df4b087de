#include "core/allocator.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <memory>

namespace tilescope {

void set_up_allocator() {
#ifdef __GLIBC__
  // Left alone, the threshold rises, and the large temporaries of each thread are never given back.
  ::mallopt(M_MMAP_THRESHOLD, 1024 * 1024);
  ::mallopt(M_TRIM_THRESHOLD, 4 * 1024 * 1024);
  // Millions of freed names would wait in the fast bins, and merging them later misses the cache.
  ::mallopt(M_MXFAST, 0);
#endif
}

void expect_to_fill(void* block, std::size_t bytes) {
  constexpr std::size_t huge_page_bytes = 2U << 20U;
  if (bytes >= 2 * huge_page_bytes &&
      std::align(huge_page_bytes, huge_page_bytes, block, bytes) != nullptr)
    ::madvise(block, bytes / huge_page_bytes * huge_page_bytes, MADV_HUGEPAGE);
}

void return_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace tilescope
