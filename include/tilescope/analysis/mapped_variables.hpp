#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/memory/mapped_variables.hpp"
#include "tilescope/analysis/series.hpp"
