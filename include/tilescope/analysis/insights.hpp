#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/insights/insights.hpp"
#include "tilescope/analysis/ledger.hpp"
