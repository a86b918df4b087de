#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/liveness/live_items.hpp"
