#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/timeline.hpp"
#include "tilescope/present/chrome_trace.hpp"
