#pragma once

#include "formats/debug_info/framework_keys.hpp"

namespace tilescope::formats::debug_info {

/// Finds the framework of a whole index, and applies its table: the order of its layers, whose
/// locations count, and what was optimised away. Returns the table, or null for no framework.
const FrameworkTable* apply_framework(FrameworkFacts& facts, DebugContexts& contexts);

}  // namespace tilescope::formats::debug_info
