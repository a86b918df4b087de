#pragma once

#include "tilescope/core/part.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/model/program_details.hpp"
#include "tilescope/model/programs.hpp"

namespace tilescope {

/// A row for each program, by id.
Table program_table(const Part<Programs>& programs);

/// These throw Unavailable for a program that has none.
Table program_vertex_table(const ProgramDetails& details);
Table program_stream_table(const ProgramDetails& details);

}  // namespace tilescope
