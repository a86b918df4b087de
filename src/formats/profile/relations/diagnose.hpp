#pragma once

#include "formats/profile/profile.hpp"
#include "tilescope/model/debug_contexts.hpp"
#include "tilescope/model/diagnosis.hpp"

namespace tilescope::formats::profile {

/// Lists the schema, and tests every relation that the format is known to have.
Diagnosis diagnose(Reader& reader, const Part<DebugContexts>& contexts);

}  // namespace tilescope::formats::profile
