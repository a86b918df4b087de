#pragma once

namespace tilescope {

/// Has large blocks given back as soon as they are freed. For a program to call as it starts.
void set_up_allocator();

/// Gives the system back what has been freed in the middle of the heap.
void return_freed_memory();

}  // namespace tilescope
