// What libFuzzer calls. TILESCOPE_FUZZ_TARGET names the target; without it they are listed.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "fuzz/targets.hpp"

namespace {

const tilescope::fuzz::Target& chosen_target() {
  const char* name = std::getenv("TILESCOPE_FUZZ_TARGET");
  for (const auto& target : tilescope::fuzz::targets()) {
    if (name != nullptr && target.name == name) return target;
  }
  for (const auto& target : tilescope::fuzz::targets()) std::cout << target.name << '\n';
  std::cout.flush();
  std::_Exit(name == nullptr ? 0 : 2);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tilescope::fuzz::Target& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
