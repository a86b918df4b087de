#pragma once

#include "formats/debug_info/framework_keys.hpp"

namespace tilescope::formats::debug_info {

/// Finds what each of a framework's tensors is for and who uses it, and the pass of each operation.
void describe_training(const FrameworkTable& table, std::vector<FrameworkFacts::TensorUse> uses,
                       DebugContexts& contexts);

}  // namespace tilescope::formats::debug_info
