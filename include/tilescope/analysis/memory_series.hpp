#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/series.hpp"
#include "tilescope/present/memory_series.hpp"
