#pragma once

#include "formats/debug_info/context_reader.hpp"
#include "tilescope/core/progress.hpp"

namespace tilescope::formats::debug_info {

/// Reads the array of contexts, whose first token `stream` has just given, on all idle cores. The
/// result never depends on how many those are. Throws CborError, and `list` then has the whole
/// contexts before that place.
void read_context_array(const File& file, CborStream& stream, const Token& array, ContextList& list,
                        const Progress& progress);

}  // namespace tilescope::formats::debug_info
