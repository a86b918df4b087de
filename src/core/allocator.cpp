#include "tilescope/core/allocator.hpp"

#include <malloc.h>

namespace tilescope {

void return_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace tilescope
