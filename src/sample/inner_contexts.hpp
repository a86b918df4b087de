#pragma once

#include "sample/context_writer.hpp"

namespace tilescope::sample {

/// Writes `count` contexts under a library call, as PopLibs does for what it makes inside one. They
/// have no cost. Their kinds, keys and distinct names are in the proportions of a real debug.cbor.
void write_inner_contexts(ContextWriter& contexts, ContextId call, const std::string& call_name,
                          std::uint32_t count, std::uint64_t seed);

}  // namespace tilescope::sample
