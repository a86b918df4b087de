#include "tilescope/core/allocator.hpp"

#include <malloc.h>

namespace tilescope {

void set_up_allocator() {
#ifdef __GLIBC__
  // Left alone, the threshold rises, and the large temporaries of each thread are never given back.
  ::mallopt(M_MMAP_THRESHOLD, 1024 * 1024);
  ::mallopt(M_TRIM_THRESHOLD, 4 * 1024 * 1024);
#endif
}

void return_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace tilescope
