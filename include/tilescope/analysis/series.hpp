#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/common/series.hpp"
