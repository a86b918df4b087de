#pragma once

#include "support/fixtures.hpp"

// Reports with a shape that neither the corpus nor the sample generator has.

namespace tilescope::test {

/// Writes the folder's debug.cbor, with an encoder other than the one under test.
void write_contexts(const Path& folder, const Json& contexts, const Json& strings = Json::array());

/// A small sample, with a second control program of `steps` children named "step 1", "step 2"...
void write_long_program(const Path& folder, int steps);

/// A debug.cbor alone: popart operations op1, op2... with no name scopes. Each reads the outputs
/// of the one before it and of the seventh before.
void write_operation_chain(const Path& folder, int operations);

}  // namespace tilescope::test
