#pragma once

#include <functional>
#include <iosfwd>
#include <string>

namespace tilescope {

/// Writes a local file whole, or leaves what was there. Throws Unavailable with the cause.
/// A device or a pipe, such as /dev/stdout, is written directly.
void write_atomically(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace tilescope
