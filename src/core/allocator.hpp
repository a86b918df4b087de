#pragma once

#include <cstddef>

namespace tilescope {

/// Has large blocks given back as soon as they are freed. For a program to call as it starts.
void set_up_allocator();

/// For a large block that is about to be filled: has the system give it in fewer, larger pages.
void expect_to_fill(void* block, std::size_t bytes);

/// Reserves room in a vector or a string, and says the same of it.
template <typename Array>
void reserve_to_fill(Array& array, std::size_t count) {
  array.reserve(count);
  expect_to_fill(array.data(), array.capacity() * sizeof(*array.data()));
}

/// Gives the system back what has been freed in the middle of the heap.
void return_freed_memory();

}  // namespace tilescope
