#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/programs/program_outline.hpp"
