#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/comparison.hpp"
#include "tilescope/present/comparison.hpp"
#include "tilescope/present/document.hpp"
