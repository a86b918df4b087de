#pragma once

#include "formats/debug_info/framework_keys.hpp"

namespace tilescope::formats::debug_info {

/// Finds the framework of a whole index, and applies its table: the order of its layers, whose
/// locations count, what was optimised away, and each tensor's role and operation.
void apply_framework(FrameworkFacts facts, DebugContexts& contexts);

}  // namespace tilescope::formats::debug_info
