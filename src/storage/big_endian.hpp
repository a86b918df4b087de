#pragma once

#include <cstdint>
#include <span>

namespace tilescope::storage {

inline std::uint64_t big_endian(std::span<const char> bytes) {
  std::uint64_t value = 0;
  for (const char byte : bytes) value = (value << 8U) | static_cast<unsigned char>(byte);
  return value;
}

}  // namespace tilescope::storage
