#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/memory/scope_list.hpp"
