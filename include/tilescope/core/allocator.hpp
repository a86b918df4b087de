#pragma once

namespace tilescope {

/// Gives the system back what has been freed in the middle of the heap.
void return_freed_memory();

}  // namespace tilescope
