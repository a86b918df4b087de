#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/memory/memory_series.hpp"
#include "tilescope/analysis/series.hpp"
