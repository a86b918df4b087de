#pragma once

// Cap'n Proto 0.9 leaves this to C++20's reversed comparisons, which newer Clang does not apply
// here. It must come before Cap'n Proto's own headers.

#include <kj/string.h>

#if defined(__clang__)
namespace kj {
inline bool operator==(const char* a, const StringPtr& b) {
  return b.operator==(StringPtr(a));
}
}  // namespace kj
#endif
